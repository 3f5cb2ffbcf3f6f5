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
LAYERS = ("Coat Weight", "Sheen Weight", "Subsurface Weight", "Anisotropic", "Thin Film Thickness")
NO_MESH = {"CURVES": "hair", "POINTCLOUD": "point cloud", "VOLUME": "volume", "GREASEPENCIL": "Grease Pencil"}


def _feed(socket: Any, groups: tuple[Any, ...]) -> Any:
    """The socket that decides a value, past reroutes and out of the `groups` that it lies in, the innermost last."""
    link = next((link for link in socket.links if not link.is_muted), None)
    if link is None:
        return socket
    if link.from_node.type == "REROUTE":
        return _feed(link.from_node.inputs[0], groups)
    if link.from_node.type == "GROUP_INPUT" and groups:
        outer = [own for own in groups[-1].inputs if own.identifier == link.from_socket.identifier]
        return _feed(outer[0], groups[:-1]) if outer else socket
    return link.from_socket


def source_of(socket: Any) -> Any:
    """The node that feeds a socket, or None."""
    feed = _feed(socket, ())
    return feed.node if feed.is_output else None


def constant(socket: Any, groups: tuple[Any, ...] = ()) -> tuple[Any, bool]:
    """A socket's value, and whether that is all there is to it."""
    feed = _feed(socket, groups)
    is_plain = feed.type == socket.type and (not feed.is_output or feed.node.type in ("RGB", "VALUE"))
    value = (feed if is_plain else socket).default_value
    return (value if isinstance(value, float) else list(value)[:3]), is_plain


def output_of(owner: Any) -> Any:
    """The output node of a material or a world, as Cycles picks it, or None."""
    uses_nodes = bpy.app.version >= (5, 0) or owner.use_nodes
    return owner.node_tree.get_output_node("CYCLES") if uses_nodes and owner.node_tree else None


def _shaders(node: Any, groups: tuple[Any, ...] = ()) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """Each shader in a mix, with the groups that it lies in."""
    if node is None:
        return
    if node.type == "GROUP" and node.node_tree:
        feeds = [own for end in node.node_tree.nodes if end.type == "GROUP_OUTPUT" for own in end.inputs]
        groups = (*groups, node)
    elif node.type in ("MIX_SHADER", "ADD_SHADER"):
        feeds = list(node.inputs)
    else:
        feeds = []
        yield node, groups
    for socket in feeds:
        if socket.type == "SHADER":
            yield from _shaders(source_of(socket), groups)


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
    shaders = list(_shaders(source_of(output.inputs["Surface"])))
    if shaders and all(node.type == "EMISSION" for node, _ in shaders):
        return None
    known = sorted((own for own in shaders if own[0].type in SHADERS), key=lambda own: SHADERS.index(own[0].type))
    if not known:
        notes.append(f'"{material.name}" has no Glass, Principled, Glossy or Diffuse shader, so only its name is used')
        return made
    node, groups = known[0]
    skipped = ["other shaders"] if len(shaders) > 1 else []

    def value(shader: Any, *names: str) -> Any:
        socket = next(shader.inputs[name] for name in names if name in shader.inputs)
        found, is_whole = constant(socket, groups)
        skipped.extend([] if is_whole else [f"{socket.name} nodes"])
        return found

    made |= {"colour": value(node, "Base Color", "Color"), "metallic": float(node.type in METAL)}
    made["roughness"] = 1.0 if node.type == "BSDF_DIFFUSE" else value(node, "Roughness")
    is_glass = node.type in GLASS
    if node.type == "BSDF_PRINCIPLED":
        made |= {"metallic": value(node, "Metallic"), "alpha": value(node, "Alpha")}
        is_glass = made["metallic"] < 0.5 and value(node, "Transmission Weight", "Transmission") > 0.1
        skipped.extend([name for name in LAYERS if name in node.inputs and value(node, name) > 0])
        is_lit = max(value(node, "Emission Color", "Emission")) * value(node, "Emission Strength") > 0
        skipped.extend(["Emission"] if is_lit else [])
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
        notes.append(f'"{material.name}" is a plain {node.bl_label}, without its {", ".join(dict.fromkeys(skipped))}')
    return made


def _array(items: Any, field: str, kind: str, width: int) -> Any:
    numbers = np.empty(len(items) * width, kind)
    items.foreach_get(field, numbers)
    return numbers.reshape(-1, width)


def _mesh(thing: Any, slots: list[Any], notes: list[str]) -> dict[str, Any]:
    """Each corner is a vertex of its own, since it has its own normal."""
    # In Edit Mode the object's own data has no polygons.
    mesh, materials = thing.to_mesh(), [_material(own, notes) for own in slots]
    mesh.calc_loop_triangles()
    if bpy.app.version >= (4, 1):
        normals = _array(mesh.corner_normals, "vector", "f4", 3)
    else:
        mesh.calc_normals_split()
        normals = _array(mesh.loops, "normal", "f4", 3)
    numbers = _array(mesh.loop_triangles, "material_index", "i4", 1)[:, 0].clip(0, len(slots) - 1)
    is_kept = np.array([own is not None for own in materials])[numbers]
    if not is_kept.all():
        notes.append(f'the faces of "{thing.name}" that only give light are left out')
    made = {
        "name": thing.data.name,
        "materials": [own or {} for own in materials],
        "positions": _array(mesh.vertices, "co", "f4", 3)[_array(mesh.loops, "vertex_index", "i4", 1)[:, 0]],
        "normals": normals,
        "triangles": _array(mesh.loop_triangles, "loops", "i4", 3)[is_kept],
        "triangle_materials": numbers[is_kept],
        "instances": [],
    }
    thing.to_mesh_clear()
    return made


def unit_mm(scene: Any) -> float | None:
    """The length of the scene's unit, if it has one."""
    units = scene.unit_settings
    return None if units.system == "NONE" else float(f"{1000 * units.scale_length:.6g}")


def _columns(placed: Any) -> list[float]:
    return [number for column in (Y_UP @ placed).col for number in column]


def evaluated(depsgraph: Any) -> tuple[list[dict[str, Any]], list[str]]:
    """The meshes that the graph shows, with their modifiers and instances, and notes on what is left out."""
    meshes: dict[tuple[int, ...], dict[str, Any]] = {}
    layer = depsgraph.view_layer
    notes = ["the view layer's material override is left out"] if layer.material_override else []
    for instance in depsgraph.object_instances:
        thing = instance.object
        owner = (instance.parent if instance.is_instance else thing).original
        if any(own.settings.type == "HAIR" and own.settings.render_type == "PATH" for own in thing.particle_systems):
            notes.append(f'the hair of "{thing.name}" is left out')
        if not instance.show_self or instance.matrix_world.determinant() == 0:
            continue
        if thing.type in NO_MESH:
            notes.append(f'"{thing.name}" is left out: it is a {NO_MESH[thing.type]} object, and no mesh')
        # A curve, a text or a metaball comes a second time, as a mesh.
        if thing.type != "MESH":
            continue
        is_masked = owner.holdout_get(view_layer=layer) or owner.indirect_only_get(view_layer=layer)
        if is_masked or not thing.visible_camera or thing.is_holdout or thing.is_shadow_catcher:
            notes.append(f'"{thing.name}" is left out: it is a holdout, a shadow catcher, or hidden from the camera')
            continue
        slots = [slot.material for slot in thing.material_slots] or [None]
        key = (thing.data.as_pointer(), *(own.as_pointer() if own else 0 for own in slots))
        if key not in meshes:
            meshes[key] = _mesh(thing, slots, notes)
        meshes[key]["instances"].append((thing.name, _columns(instance.matrix_world)))
    return [mesh for mesh in meshes.values() if len(mesh["triangles"])], list(dict.fromkeys(notes))


def _cameras(depsgraph: Any, width: int, height: int) -> Iterator[dict[str, Any]]:
    for thing in depsgraph.objects:
        if thing.type == "CAMERA" and thing.data.type == "PERSP":
            projection = thing.calc_matrix_camera(depsgraph, x=width, y=height)
            fov = math.degrees(2 * math.atan(1 / projection[1][1]))
            yield {"name": thing.name, "placed": _columns(thing.matrix_world), "fov_degrees": fov}


def as_rendered(scene: Any, layer: Any) -> dict[str, Any]:
    """The `meshes`, `notes`, `cameras` and `unit_mm` that a render of a view layer would have."""
    found: dict[str, Any] = {}
    size = scene.render.resolution_x, scene.render.resolution_y

    class Reader(bpy.types.RenderEngine):
        """Only a render engine is given the scene with its render visibility and its modifiers' render levels."""

        bl_idname = bl_label = "gemcube_reader"

        def render(self, depsgraph: Any) -> None:
            meshes, notes = evaluated(depsgraph)
            found.update(meshes=meshes, notes=notes, cameras=list(_cameras(depsgraph, *size)), unit_mm=unit_mm(scene))

    bpy.utils.register_class(Reader)
    copy, lens = scene.copy(), bpy.data.cameras.new("")
    try:
        copy.render.engine, copy.camera = Reader.bl_idname, bpy.data.objects.new("", lens)
        # The compositor could write files of its own.
        for switch in ("use_compositing", "use_sequencer", "use_freestyle", "use_multiview", "use_border"):
            setattr(copy.render, switch, False)
        copy.render.resolution_x = copy.render.resolution_y = copy.render.resolution_percentage = 100
        for own in copy.view_layers:
            own.use = own.name == layer.name
        bpy.ops.render.render(scene=copy.name, layer=layer.name)
    finally:
        bpy.data.scenes.remove(copy)
        bpy.data.cameras.remove(lens)
        bpy.utils.unregister_class(Reader)
    if not found:
        raise RuntimeError("the scene could not be evaluated")
    return found


def _as_json(model: str) -> str:
    bpy.ops.wm.open_mainfile(filepath=model, load_ui=False, use_scripts=False)
    found = as_rendered(bpy.context.scene, bpy.context.view_layer)
    missing = [library.name for library in bpy.data.libraries if library.is_missing]
    found["notes"] += [f'the linked file "{name}" is missing, and so are its objects' for name in missing]
    if bpy.app.autoexec_fail:
        found["notes"].append("its scripts and scripted drivers are not run")
    return json.dumps(found, default=lambda array: base64.b64encode(array.tobytes()).decode())


if __name__ == "__main__":
    # The answer is the meshes, or else why there are none.
    answer = Path(sys.argv[-1])
    answer.write_text("it stopped, and gave no reason")
    try:
        answer.write_text(_as_json(sys.argv[-2]))
    except RuntimeError as error:
        answer.write_text(str(error).strip().splitlines()[0].removeprefix("Error: "), "utf-8")
