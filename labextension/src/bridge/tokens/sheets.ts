/** The page's style rules. Those of another origin's sheet cannot be read. */

function* rulesIn(rules: CSSRuleList): Generator<CSSRule> {
  for (const rule of rules) {
    yield rule;
    if (rule instanceof CSSImportRule) yield* rulesOf(rule.styleSheet);
    else if ('cssRules' in rule) yield* rulesIn(rule.cssRules as CSSRuleList);
  }
}

function* rulesOf(sheet: CSSStyleSheet | null): Generator<CSSRule> {
  let rules: CSSRuleList | undefined;
  try {
    rules = sheet?.cssRules;
  } catch {
    return;
  }
  if (rules) yield* rulesIn(rules);
}

export function everyRule(): CSSRule[] {
  return [...document.styleSheets].flatMap((sheet) => [...rulesOf(sheet)]);
}
