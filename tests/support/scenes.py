"""Scenes and finished runs, from a sample's name or from keys."""

from pmviz.session.kinds import new_run
from pmviz.session.samples import locate
from pmviz.session.scene_file import load_scene, parse_scene


def scene_of(sample=None, **keys):
    """The sample with these keys changed or, with no sample, a scene of these keys alone."""
    return load_scene(locate(sample)).replace(**keys) if sample else parse_scene(keys)


def solved(sample=None, **keys):
    return new_run(scene_of(sample, **keys)).solve()
