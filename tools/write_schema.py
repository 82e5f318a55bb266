"""Write the config's schema, for editors and the workflow catalog, from the settings' classes."""

from pathlib import Path

import yaml

from eosinfer.settings.study import StudySettings

SCHEMA = Path(__file__).parents[1] / "workflow/schemas/config.schema.yaml"


def schema_text() -> str:
    header = "# Written by tools/write_schema.py from eosinfer.settings.\n"
    return header + yaml.safe_dump(
        StudySettings.model_json_schema(), allow_unicode=True, sort_keys=False
    )


if __name__ == "__main__":
    SCHEMA.write_text(schema_text(), encoding="utf-8")
