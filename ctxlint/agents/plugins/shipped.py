"""The plugins and marketplaces that a project holds for others to install."""

from collections.abc import Iterator
from posixpath import basename

from ctxlint.agents.plugins.contents import Component, components_of
from ctxlint.agents.plugins.manifests import (
    MANIFEST,
    MARKETPLACE,
    Marketplace,
    Plugin,
    read_marketplace,
    read_plugin,
)
from ctxlint.agents.visible_files import VisibleFiles
from ctxlint.project.files import Project, per_project


@per_project
def shipped_marketplaces(project: Project) -> list[Marketplace]:
    visible = VisibleFiles(project, shared=True)
    found = (read_marketplace(visible, folder) for folder in _folders_with(project, MARKETPLACE))
    return [marketplace for marketplace in found if marketplace]


@per_project
def shipped_plugins(project: Project) -> list[Plugin]:
    """Return each entry of a marketplace that lies here, then every other plugin's folder."""
    visible, plugins = VisibleFiles(project, shared=True), []
    for marketplace in shipped_marketplaces(project):
        for entry in marketplace.entries:
            folder = marketplace.folder_of(entry)
            if folder is not None and (real := project.real(folder)) in project.folders:
                plugins.append(read_plugin(visible, real, "project", marketplace, entry))
    offered = {plugin.folder for plugin in plugins}
    others = (folder for folder in _folders_with(project, MANIFEST) if folder not in offered)
    return [*plugins, *(read_plugin(visible, folder, "project") for folder in others)]


@per_project
def shipped_components(project: Project) -> list[tuple[Plugin, list[Component]]]:
    """Return each plugin with the files that it would load, were nothing else wrong with it."""
    visible = VisibleFiles(project, shared=True)
    return [(plugin, components_of(visible, plugin)) for plugin in shipped_plugins(project)]


def _folders_with(project: Project, ending: str) -> Iterator[str]:
    for path in project.by_name.get(basename(ending), ()):
        if f"/{path}".endswith(f"/{ending}"):
            yield path.removesuffix(ending).rstrip("/")
