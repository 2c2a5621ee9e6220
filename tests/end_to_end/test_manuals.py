"""What an installation ships beside the program."""

import json
from pathlib import Path

import jsonschema
import yaml
from foreign import call, slow
from helpers import ROOT, run


@slow
def test_the_schema_agrees_with_the_program():
    schema = json.loads(run("manual schema").stdout)
    validator = jsonschema.validators.validator_for(schema)(schema)
    for path in (ROOT / "scenes").glob("*.yaml"):
        validator.validate(yaml.safe_load(path.read_text()))
    for text, good in [
        ("camera: {fov: {keys: {'0': 20, '1': 30}}, eye: auto}", True),
        ("output: {passes: [depth], background: transparent, flipbook: {padding: 1}}", True),
        ("camera: {fov: 200}", False),
        ("camera: {fvo: 20}", False),
        ("layers: {a: {method: import}}", False),
        ("layers: {a: {method: flame-flow, file: a.ply}}", False),
    ]:
        assert validator.is_valid(yaml.safe_load(text)) == good, text
        Path("s.yaml").write_text(text)
        run("bake s.yaml --cache c", 0 if good else 2)


def test_the_man_page_has_every_flag():
    page = run("manual man").stdout.replace("\\-", "-")
    flags = {
        word for word in run("--help").stdout.split() if word[2:].isalpha() and word[:2] == "--"
    }
    assert len(flags) > 15 and all(flag in page for flag in flags)
    assert "output.loop" in page


def test_completion_offers_commands_scenes_flags_and_keys():
    Path("c.bash").write_text(run("manual bash").stdout)

    def offers(*words):
        script = (
            'source c.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
            '_brazier brazier "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        )
        return call("bash", "-c", script, "bash", "brazier", *words).decode().split()

    assert offers("ren") == ["render"]
    assert "campfire" in offers("render", "camp") and "fire.yaml" in offers("render", "fi")
    assert offers("farm", "--dr") == ["--dry-run"] and not offers("render", "--dr")
    assert offers("render", "--quality", "") == ["draft", "good", "final"]
    assert offers("render", "--set", "output.loo") == ["output.loop="]
