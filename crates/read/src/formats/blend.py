"""Blender's evaluated scene, as the meshes that gemcube takes.

The add-on imports this. For a .blend file, `blend.rs` runs it in Blender, where gemcube's module is not.
"""

from __future__ import annotations

import base64
import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
"""From Blender's space to glTF's."""
BUILT_IN = "gemcube"
"""The custom property by which a material is one of gemcube's gems or metals."""

GLASS = ("BSDF_GLASS", "BSDF_REFRACTION")
METAL = ("BSDF_GLOSSY", "BSDF_ANISOTROPIC", "BSDF_METALLIC")
SHADERS = (*GLASS, "BSDF_PRINCIPLED", *METAL, "BSDF_DIFFUSE")
"""Of a mix of shaders, the first in this order stands for all."""
NO_MESH = {"CURVES": "hair", "POINTCLOUD": "point cloud", "VOLUME": "volume", "GREASEPENCIL": "Grease Pencil"}


def source_of(socket: Any) -> Any:
    """The node that feeds a socket, past any reroutes, or None."""
    link = next((link for link in socket.links if not link.is_muted), None)
    node = link and link.from_node
    return source_of(node.inputs[0]) if node and node.type == "REROUTE" else node


def constant(socket: Any) -> tuple[Any, bool]:
    """A socket's value, and whether that is all there is to it."""
    node = source_of(socket)
    is_plain = node is not None and node.type in ("RGB", "VALUE") and node.outputs[0].type == socket.type
    value = (node.outputs[0] if is_plain else socket).default_value
    return (value if isinstance(value, float) else list(value)[:3]), node is None or is_plain


def output_of(owner: Any) -> Any:
    """The output node of a material or a world, as Cycles picks it, or None."""
    uses_nodes = bpy.app.version >= (5, 0) or owner.use_nodes
    return owner.node_tree.get_output_node("CYCLES") if uses_nodes and owner.node_tree else None


def _shaders(node: Any) -> Iterator[Any]:
    if node is None:
        return
    if node.type == "GROUP" and node.node_tree:
        feeds = [own for end in node.node_tree.nodes if end.type == "GROUP_OUTPUT" for own in end.inputs]
    elif node.type in ("MIX_SHADER", "ADD_SHADER"):
        feeds = list(node.inputs)
    else:
        feeds = []
        yield node
    for socket in feeds:
        if socket.type == "SHADER":
            yield from _shaders(source_of(socket))


def _material(material: Any, notes: list[str]) -> dict[str, Any] | None:
    """None for one that only gives light."""
    if material is None:
        return {}
    if isinstance(material.get(BUILT_IN), str):
        return {"built_in": material[BUILT_IN]}
    made: dict[str, Any] = {"name": material.name}
    output = output_of(material)
    if output is None:
        return made | {
            "colour": list(material.diffuse_color)[:3],
            "metallic": material.metallic,
            "roughness": material.roughness,
        }
    surface = source_of(output.inputs["Surface"])
    shaders = list(_shaders(surface))
    if shaders and all(node.type == "EMISSION" for node in shaders):
        return None
    node = min(
        (node for node in shaders if node.type in SHADERS), key=lambda node: SHADERS.index(node.type), default=None
    )
    if node is None:
        notes.append(f'"{material.name}" has no Glass, Principled, Glossy or Diffuse shader, so only its name is used')
        return made
    skipped = [] if node == surface else ["mix or group of shaders"]

    def value(shader: Any, *names: str) -> Any:
        socket = next(shader.inputs[name] for name in names if name in shader.inputs)
        found, is_whole = constant(socket)
        skipped.extend([] if is_whole else [socket.name])
        return found

    made |= {"colour": value(node, "Base Color", "Color"), "metallic": float(node.type in METAL)}
    made["roughness"] = 1.0 if node.type == "BSDF_DIFFUSE" else value(node, "Roughness")
    is_glass = node.type in GLASS
    if node.type == "BSDF_PRINCIPLED":
        made |= {"metallic": value(node, "Metallic"), "alpha": value(node, "Alpha")}
        is_glass = made["metallic"] < 0.5 and value(node, "Transmission Weight", "Transmission") > 0.1
    skipped.extend(["Normal"] if source_of(node.inputs["Normal"]) else [])
    skipped.extend(["Displacement"] if source_of(output.inputs["Displacement"]) else [])
    volume = source_of(output.inputs["Volume"])
    if is_glass:
        made["ior"] = value(node, "IOR")
    if is_glass and volume and volume.type == "VOLUME_ABSORPTION":
        made["absorption"] = [value(volume, "Density") * max(1 - part, 0) for part in value(volume, "Color")]
    elif volume:
        skipped.append("Volume")
    if skipped:
        notes.append(
            f'"{material.name}" is drawn as a plain {node.bl_label}, without the nodes of its {", ".join(dict.fromkeys(skipped))}'
        )
    return made


def _array(items: Any, field: str, kind: str, width: int) -> Any:
    numbers = np.empty(len(items) * width, kind)
    items.foreach_get(field, numbers)
    return numbers.reshape(-1, width)


def _geometry(mesh: Any, material_count: int) -> dict[str, Any]:
    """Each corner is a vertex of its own, since it has its own normal."""
    mesh.calc_loop_triangles()
    if bpy.app.version >= (4, 1):
        normals = _array(mesh.corner_normals, "vector", "f4", 3)
    else:
        mesh.calc_normals_split()
        normals = _array(mesh.loops, "normal", "f4", 3)
    return {
        "positions": _array(mesh.vertices, "co", "f4", 3)[_array(mesh.loops, "vertex_index", "i4", 1)[:, 0]],
        "normals": normals,
        "triangles": _array(mesh.loop_triangles, "loops", "i4", 3),
        "triangle_materials": _array(mesh.loop_triangles, "material_index", "i4", 1).clip(0, material_count - 1),
    }


def unit_mm(scene: Any) -> float | None:
    """The length of the scene's unit, if it has one."""
    units = scene.unit_settings
    return None if units.system == "NONE" else float(f"{1000 * units.scale_length:.6g}")


def _columns(placed: Any) -> list[float]:
    return [number for column in (Y_UP @ placed).col for number in column]


def evaluated(depsgraph: Any) -> tuple[list[dict[str, Any]], list[str]]:
    """The meshes that a render shows, with their modifiers and instances, and notes on what is left out."""
    meshes: dict[tuple[int, ...], dict[str, Any] | None] = {}
    notes: list[str] = []
    for instance in depsgraph.object_instances:
        thing = instance.object
        owner = instance.parent if instance.is_instance else thing
        if not instance.show_self or owner.original.hide_render:
            continue
        if thing.type in NO_MESH:
            notes.append(f'"{thing.name}" is left out: it is a {NO_MESH[thing.type]} object, and no mesh')
        # A curve, a text or a metaball comes a second time, as a mesh.
        if thing.type != "MESH" or not thing.data.polygons:
            continue
        if not thing.visible_camera or thing.is_holdout or thing.is_shadow_catcher:
            notes.append(f'"{thing.name}" is left out: it is a holdout, a shadow catcher, or hidden from the camera')
            continue
        slots = [slot.material for slot in thing.material_slots] or [None]
        key = (thing.data.as_pointer(), *(own.as_pointer() if own else 0 for own in slots))
        if key not in meshes:
            materials = [_material(own, notes) for own in slots]
            made = {"name": thing.data.name, "materials": [own or {} for own in materials], "instances": []}
            meshes[key] = (
                made | _geometry(thing.data, len(slots)) if any(own is not None for own in materials) else None
            )
        mesh = meshes[key]
        if mesh is None:
            notes.append(f'"{thing.name}" is left out: it is a lamp')
        else:
            mesh["instances"].append((thing.name, _columns(instance.matrix_world)))
    return [mesh for mesh in meshes.values() if mesh], list(dict.fromkeys(notes))


def _cameras(depsgraph: Any, width: int, height: int) -> Iterator[dict[str, Any]]:
    for thing in depsgraph.objects:
        if thing.type == "CAMERA" and thing.data.type == "PERSP":
            projection = thing.calc_matrix_camera(depsgraph, x=width, y=height)
            fov = math.degrees(2 * math.atan(1 / projection[1][1]))
            yield {"name": thing.name, "placed": _columns(thing.matrix_world), "fov_degrees": fov}


def _convert(model: str, answer: Path) -> None:
    answer.write_text("started")
    bpy.ops.wm.open_mainfile(filepath=model, load_ui=False, use_scripts=False)
    scene = bpy.context.scene
    size = scene.render.resolution_x, scene.render.resolution_y
    found: dict[str, Any] = {}
    stand_in = bpy.data.objects.new("", bpy.data.cameras.new(""))

    class Reader(bpy.types.RenderEngine):
        """Only a render engine is given the scene with its render visibility and its modifiers' render levels."""

        bl_idname = bl_label = "gemcube_reader"

        def render(self, depsgraph: Any) -> None:
            meshes, notes = evaluated(depsgraph)
            cameras = [own for own in _cameras(depsgraph, *size) if own["name"] != stand_in.name]
            found.update(meshes=meshes, notes=notes, cameras=cameras, unit_mm=unit_mm(scene))

    bpy.utils.register_class(Reader)
    scene.render.engine, scene.camera = Reader.bl_idname, stand_in
    # The file's compositor could write files of its own.
    for switch in ("use_compositing", "use_sequencer", "use_freestyle", "use_multiview", "use_border"):
        setattr(scene.render, switch, False)
    scene.render.resolution_x = scene.render.resolution_y = scene.render.resolution_percentage = 100
    bpy.ops.render.render(layer=bpy.context.view_layer.name)
    if not found:
        raise RuntimeError("its scene could not be evaluated")
    missing = [library.name for library in bpy.data.libraries if library.is_missing]
    found["notes"] += [f'the linked file "{name}" is missing, and so are its objects' for name in missing]
    if bpy.app.autoexec_fail:
        found["notes"].append("its scripts and scripted drivers are not run")
    answer.write_text(json.dumps(found, default=lambda array: base64.b64encode(array.tobytes()).decode()))


if __name__ == "__main__":
    _convert(sys.argv[-2], Path(sys.argv[-1]))
