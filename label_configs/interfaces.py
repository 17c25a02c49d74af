"""The XML interface and the instructions of each project."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from converters.records.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from converters.studio.exports import Project
from label_configs.glossary import GLOSSARY

_templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values).strip()


def render_text(template: str, **values: Any) -> str:
    """HTML for task data. Label Studio reads `$5` in a choice as a variable, so no dollar sign is left bare."""
    return render(template, **values).replace("$", "&#36;")


def label_config(project: Project, protocol: str = DEFAULT_PROTOCOL) -> str:
    template = f"{project}.xml" if project in ("rating", "review") else "rules.xml"
    return render(template, shows_saliency=project == "really-know", is_standard=protocol == DEFAULT_PROTOCOL)


def instructions(project: Project, protocol: str = DEFAULT_PROTOCOL) -> str:
    return render("instructions.html", project=project, design=PROTOCOLS[protocol], glossary=GLOSSARY)
