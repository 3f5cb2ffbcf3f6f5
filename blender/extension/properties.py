"""What a scene keeps of gemcube's settings, and the choices for them."""

import bpy

import gemcube

BUILT_IN = gemcube.built_in()


def title(name: str) -> str:
    return name.replace("-", " ").capitalize()


def choices(*kinds: str) -> list[tuple[str, str, str]]:
    return [(own["name"], title(own["name"]), own.get("about", "")) for kind in kinds for own in BUILT_IN[kind]]


class SceneSettings(bpy.types.PropertyGroup):
    light: bpy.props.EnumProperty(
        name="Light",
        items=[("WORLD", "World", "The world's picture or, if it has none, the studio"), *choices("rooms")],
    )
    samples: bpy.props.IntProperty(
        name="Samples", description="With 0, each part of the picture is sampled until it is clean", min=0, max=65536
    )
    denoise: bpy.props.BoolProperty(name="Denoise", default=True)
    stones_pass: bpy.props.BoolProperty(
        name="Stones",
        description="A mask of every gem",
        update=lambda _, context: context.view_layer.update_render_passes(),
    )
    metal_pass: bpy.props.BoolProperty(
        name="Metal",
        description="A mask of the metal",
        update=lambda _, context: context.view_layer.update_render_passes(),
    )
