from tests.support.projects import refused


def test_the_steps_lead_from_an_empty_folder_to_a_first_task(desk):
    first = desk.user("setup.status")
    assert (first["shouldShowSetupCard"], first["nextStepId"]) == (True, "initialize-workspace")
    assert not desk.project.store.exists()
    assert desk.user("setup.run", step_id="initialize-workspace")["nextStepId"] == "check-claude"
    desk.create()
    assert not desk.user("setup.status")["shouldShowSetupCard"]
    with refused("not_found", "step_id"):
        desk.user("setup.run", step_id="other")


def test_ignoring_the_store_keeps_its_rules_and_leaves_the_users_file_alone(desk):
    desk.write(".annotask/.gitignore", "!tentacles/\r\n")
    desk.user("setup.run", step_id="ensure-gitignore")
    assert desk.read(".annotask/.gitignore") == "*\n!tentacles/\r\n"
    assert not (desk.root / ".gitignore").exists()


def test_a_dismissed_card_stays_away_and_its_steps_are_still_there(desk):
    assert not desk.user("setup.dismiss")["shouldShowSetupCard"]
    status = desk.user("setup.status")
    assert (status["shouldShowSetupCard"], status["nextStepId"]) == (False, "initialize-workspace")
    assert list(desk.root.iterdir()) == []
