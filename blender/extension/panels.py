"""The side panel, and the engine's settings."""

from typing import Any

import bpy

from . import blend, operators
from .engine import Engine
from .properties import title


class Side(bpy.types.Panel):
    bl_idname = "GEMCUBE_PT_side"
    bl_label = bl_category = "gemcube"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Any) -> None:
        layout, material = self.layout, context.object and context.object.active_material
        given = material and material.get(blend.BUILT_IN)
        layout.operator(
            operators.GiveMaterial.bl_idname, text=title(given) if given else "Gem or Metal…", icon="MATERIAL"
        )
        layout.operator(operators.AddCut.bl_idname, icon="ADD")
        layout.separator()
        layout.operator(operators.Weigh.bl_idname, icon="FILE_REFRESH")
        lines = layout.column(align=True)
        for line in operators.WEIGHED.get(context.scene.name, []):
            lines.label(text=line, translate=False)
        layout.label(text="Export")
        layout.column(align=True).operator_enum(operators.Export.bl_idname, "kind")


class Settings(bpy.types.Panel):
    bl_idname = "GEMCUBE_PT_settings"
    bl_label = "gemcube"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "render"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.engine == Engine.bl_idname)

    def draw(self, context: Any) -> None:
        layout, own = self.layout, context.scene.gemcube
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("light", "samples", "denoise"):
            layout.prop(own, name)
        layout.prop(context.scene.render, "film_transparent")
        passes = layout.column(heading="Passes")
        passes.prop(context.view_layer, "use_pass_z", text="Depth")
        passes.prop(context.view_layer, "use_pass_normal")
        passes.prop(own, "stones_pass")
        passes.prop(own, "metal_pass")


def of_blender() -> list[Any]:
    """Blender's panels that suit any engine, and its editors of materials and of the world."""
    editors = (
        "EEVEE_MATERIAL_PT_context_material",
        "EEVEE_MATERIAL_PT_surface",
        "EEVEE_MATERIAL_PT_volume",
        "EEVEE_WORLD_PT_surface",
    )
    panels = [own for own in bpy.types.Panel.__subclasses__() if hasattr(own, "COMPAT_ENGINES")]
    return [own for own in panels if "BLENDER_RENDER" in own.COMPAT_ENGINES or own.__name__ in editors]


CLASSES = (Side, Settings)
