"""The Python API's face on prompt templates."""

from annotask_jupyter.api.listings import Listing, Text
from annotask_jupyter.deck.prompts import Prompt, variables_in
from annotask_jupyter.workflows.session import Session


class PromptResult(Prompt):
    @property
    def variables(self) -> list[str]:
        return variables_in(self.content)

    @property
    def summary(self) -> str:
        return self.content.strip().partition("\n")[0][:120]

    def __repr__(self) -> str:
        return f"<Prompt {self.name} [{self.source}] {self.summary!r}>"

    def _repr_html_(self) -> str:
        return Text(self.content)._repr_html_()


class PromptResults(Listing[PromptResult]):
    noun = "prompts"
    columns = {"name": "name", "source": "source", "summary": "summary"}  # noqa: RUF012


class Prompts:
    """Templates for a terminal's first prompt. One of yours hides the built-in of the same name."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    def list(self) -> PromptResults:
        return PromptResults(map(PromptResult.model_validate, self._call("prompts.library")))

    def get(self, name: str) -> PromptResult:
        return PromptResult.model_validate(self._call("prompts.get", prompt_id=name))

    def save(self, name: str, content: str) -> PromptResult:
        return PromptResult.model_validate(self._call("prompts.save", prompt_id=name, content=content))

    def delete(self, name: str) -> None:
        self._call("prompts.delete", prompt_id=name)

    def proposal(self, name: str) -> Text | None:
        """What an agent has proposed for it. Save that to accept it."""
        found = (one["proposal"] for one in self._call("prompts.library") if one["name"] == name)
        return Text(text) if (text := next(found, None)) else None

    def fill(self, name: str, /, **variables: object) -> Text:
        """The text that an agent would get. A placeholder with no value stays."""
        values = {variable: str(value) for variable, value in variables.items()}
        return Text(self._call("prompts.preview", content=self.get(name).content, variables=values)["prompt"])

    def __repr__(self) -> str:
        return "<Prompts: list, get, save, delete, fill, proposal>"

    def _repr_html_(self) -> str:
        return self.list()._repr_html_()
