"""gemcube as a render engine in Blender, with a side panel for gems, cuts, weights and exports."""

import warnings

import bpy

import gemcube

from . import engine, operators, panels, properties

_CLASSES = (properties.SceneSettings, engine.Engine, *operators.CLASSES, *panels.CLASSES)
_CHANGES = (bpy.app.handlers.depsgraph_update_post, bpy.app.handlers.load_post)


def register() -> None:
    # Notes go to Blender's own reports.
    warnings.filterwarnings("ignore", category=gemcube.Note)
    for own in _CLASSES:
        bpy.utils.register_class(own)
    bpy.types.Scene.gemcube = bpy.props.PointerProperty(type=properties.SceneSettings)
    for handlers in _CHANGES:
        handlers.append(bpy.app.handlers.persistent(operators.forget_weights))
    for panel in panels.of_blender():
        panel.COMPAT_ENGINES.add(engine.Engine.bl_idname)


def unregister() -> None:
    for panel in panels.of_blender():
        panel.COMPAT_ENGINES.discard(engine.Engine.bl_idname)
    for handlers in _CHANGES:
        handlers.remove(operators.forget_weights)
    del bpy.types.Scene.gemcube
    for own in reversed(_CLASSES):
        bpy.utils.unregister_class(own)
