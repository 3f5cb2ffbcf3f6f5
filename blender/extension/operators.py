"""The side panel's buttons."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

import gemcube

from . import blend, stage
from .properties import BUILT_IN, choices, title

POLISH = 0.05
WEIGHED: dict[str, list[str]] = {}
"""The lines of each scene's last weighing."""


def forget_weights(_scene: Any, depsgraph: Any = None) -> None:
    """Weights go with any change that could make them wrong, and with their file."""
    updates = depsgraph.updates if depsgraph else []
    if not depsgraph or any(
        own.is_updated_geometry or own.is_updated_transform or own.is_updated_shading for own in updates
    ):
        WEIGHED.clear()


def _piece(context: Any) -> gemcube.Piece:
    found = blend.as_rendered(context.scene, context.view_layer)
    # The reading leaves updates behind, which would later count as changes to the scene.
    context.view_layer.update()
    piece = stage.piece_of(found["meshes"], found["unit_mm"])
    piece.notes.extend(found["notes"])
    return piece


def _with_piece(operator: Any, context: Any, work: Callable[[gemcube.Piece], str]) -> set[str]:
    """Reports the work's notes and then its own last word, or else its error."""
    try:
        piece = _piece(context)
        outcome = work(piece)
    except gemcube.Error as error:
        operator.report({"ERROR"}, str(error))
        return {"CANCELLED"}
    for note in piece.notes:
        operator.report({"WARNING"}, stage.in_blenders_words(note))
    operator.report({"INFO"}, outcome)
    return {"FINISHED"}


def _material(name: str) -> Any:
    """A material that gemcube knows by name, and that looks about right in Blender's own engines."""
    made = next((own for own in bpy.data.materials if own.get(blend.BUILT_IN) == name and not own.library), None)
    if made:
        return made
    made = bpy.data.materials.new(title(name))
    if bpy.app.version < (5, 0):
        made.use_nodes = True
    known = next(own for own in BUILT_IN["gems"] + BUILT_IN["metals"] if own["name"] == name)
    made[blend.BUILT_IN], made.diffuse_color, made.metallic = name, (*known["colour"], 1), float("ior" not in known)
    inputs = blend.source_of(blend.output_of(made).inputs["Surface"]).inputs
    is_clear = known.get("is_opaque") is False
    values = {"Base Color": made.diffuse_color, "Metallic": made.metallic, "Roughness": 0 if is_clear else POLISH}
    for key, value in (values | {"IOR": known.get("ior", 1.5), "Transmission Weight": float(is_clear)}).items():
        inputs[key].default_value = value
    return made


class GiveMaterial(bpy.types.Operator):
    """Make the selected objects of one of gemcube's gems or metals"""

    bl_idname = "gemcube.give_material"
    bl_label = "Give a Gem or a Metal"
    bl_options = {"REGISTER", "UNDO"}
    bl_property = "name"

    name: bpy.props.EnumProperty(name="Material", items=choices("gems", "metals"))

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.selected_editable_objects)

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        for thing in context.selected_editable_objects:
            if not hasattr(thing.data, "materials"):
                continue
            if not thing.material_slots:
                thing.data.materials.append(None)
            slot = thing.material_slots[thing.active_material_index]
            # A linked duplicate gets the material alone.
            if thing.data.users > 1:
                slot.link = "OBJECT"
            slot.material = _material(self.name)
        instances = context.evaluated_depsgraph_get().object_instances
        parents = {own.parent.original for own in instances if own.is_instance and own.parent.type in ("MESH", "EMPTY")}
        for thing in parents & set(context.selected_editable_objects):
            self.report({"WARNING"}, f'The instances of "{thing.name}" keep their material: give it to what they copy')
        return {"FINISHED"}


class AddCut(bpy.types.Operator):
    """Add a faceted stone of a given weight, at the 3D cursor"""

    bl_idname = "gemcube.add_cut"
    bl_label = "Add a Stone"
    bl_options = {"REGISTER", "UNDO"}

    cut: bpy.props.EnumProperty(name="Cut", items=choices("cuts"))
    gem: bpy.props.EnumProperty(name="Gem", items=choices("gems"))
    carats: bpy.props.FloatProperty(name="Carats", default=1, min=0.001, max=500, precision=3)

    def invoke(self, context: Any, _event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def execute(self, context: Any) -> set[str]:
        try:
            stone = gemcube.open(self.cut, gem=self.gem, part_carat={"0": self.carats})
            (made,), quote = stone.meshes(), stone.quote()
        except gemcube.Error as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        mesh = bpy.data.meshes.new(title(self.cut))
        points = made["positions"] * quote["mm_per_unit"] / _unit_mm(context)
        mesh.from_pydata((points @ np.array(blend.Y_UP.to_3x3())).tolist(), [], made["triangles"].tolist())
        mesh.materials.append(_material(self.gem))
        thing = bpy.data.objects.new(f"{title(self.gem)} {self.cut}", mesh)
        thing.matrix_world = Matrix.Translation(context.scene.cursor.location)
        context.collection.objects.link(thing)
        for other in context.selected_objects:
            other.select_set(False)
        thing.select_set(True)
        context.view_layer.objects.active = thing
        self.report({"INFO"}, f"{max(quote['piece_size_mm']):.2f} mm long")
        return {"FINISHED"}


def _unit_mm(context: Any) -> float:
    """The unit that the scene is weighed in. Jewellers often model in millimetres and leave the scene in metres."""
    try:
        meshes, _ = blend.evaluated(context.evaluated_depsgraph_get())
        quote = stage.piece_of(meshes, blend.unit_mm(context.scene)).quote()
        # A lone solid passes for a stone, even the startup file's cube.
        has_glass = any(own.keys() & {"ior", "built_in"} for mesh in meshes for own in mesh["materials"])
        if not quote["is_assumed"] and (has_glass or quote["kind"] not in ("stone", "other")):
            return float(quote["mm_per_unit"])
    except gemcube.Error:
        pass
    return blend.unit_mm(context.scene) or 1.0


class Weigh(bpy.types.Operator):
    """List the scene's stones, and weigh them and the metal"""

    bl_idname = "gemcube.weigh"
    bl_label = "List and Weigh"

    def execute(self, context: Any) -> set[str]:
        def weigh(piece: gemcube.Piece) -> str:
            WEIGHED[context.scene.name] = lines = _lines(piece.quote())
            return lines[-1]

        WEIGHED.pop(context.scene.name, None)
        return _with_piece(self, context, weigh)


def _lines(quote: dict[str, Any]) -> list[str]:
    rows = [(own, f"{own['count']} × {own['cut']} {own['gem'] or 'stone'}") for own in quote["stone_list"]]
    if quote["is_assumed"]:
        return [text for _, text in rows] + ["No weights: set the scene's unit scale"]
    lines = []
    for own, text in rows:
        lines += [text, f"    {own['length_mm']:.2f} × {own['width_mm']:.2f} mm, {own['carats']:.3f} ct"]
    lines += [
        f"{title(own['metal'])}: {own['grams']:.2f} g" for own in quote["chosen_metals"] if own["grams"] is not None
    ]
    lines += [f"Ring size US {quote['ring_size']['us']:g}"] if quote["ring_size"] else []
    lines += [f"One unit is taken for {quote['mm_per_unit']:g} mm"] if quote["unit_basis"] != "stated" else []
    return [*lines, f"Stones: {quote['total_carats']:.2f} ct"]


class Export(bpy.types.Operator):
    """Write the scene beside its .blend"""

    bl_idname = "gemcube.export"
    bl_label = "Export"

    kind: bpy.props.EnumProperty(
        items=[
            ("bake", "Bake", "Each shape's cubemap, as KTX2"),
            ("generic", "Game Kit", "The mesh, textures and shaders, for any engine"),
            ("web", "Shop Page", "A page for any static host, in the studio's light"),
        ]
    )

    @classmethod
    def poll(cls, _context: Any) -> bool:
        cls.poll_message_set("Save the .blend first: exports go beside it")
        return bool(bpy.data.filepath)

    def execute(self, context: Any) -> set[str]:
        def export(piece: gemcube.Piece) -> str:
            stem = bpy.data.filepath.removesuffix(".blend")
            # A page poses and smooths the piece, as it does a file's.
            piece.set(**dict.fromkeys(stage.AS_MODELLED if self.kind == "web" else []))
            folder = f"{stem}-{self.kind}"
            files = piece.save_bake(f"{folder}/stones.ktx2") if self.kind == "bake" else piece.export(folder, self.kind)
            for stale in sorted(set(files[0].parent.glob("stones*.ktx2")) - set(files)):
                piece.notes.append(f"{stale} is left from an earlier bake")
            return f"Wrote {len(files)} files in {files[0].parent}"

        return _with_piece(self, context, export)


CLASSES = (GiveMaterial, AddCut, Weigh, Export)
