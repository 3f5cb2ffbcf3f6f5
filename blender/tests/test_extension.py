"""The extension against Cycles, and its panel's buttons."""

import importlib
import json
import math
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import OpenEXR
import pytest
from mathutils import Vector

DATA = Path(__file__).parents[2] / "tests/data"


def module(name: str) -> Any:
    return importlib.import_module(f"bl_ext.user_default.gemcube.{name}")


def render(scene: Any, engine: str, folder: Path) -> dict[str, Any]:
    """Each channel of each pass, such as `Combined.R`."""
    scene.render.engine, scene.render.filepath = engine, str(folder / f"{engine}.exr")
    scene.render.image_settings.media_type = "MULTI_LAYER_IMAGE"
    bpy.ops.render.render(write_still=True)
    parts = OpenEXR.File(scene.render.filepath, separate_channels=True).parts
    return {name.partition(".")[2]: own.pixels.astype("f4") for part in parts for name, own in part.channels.items()}


def colours(channels: dict[str, Any]) -> Any:
    return np.stack([channels[f"Combined.{name}"] for name in "RGB"], -1)


def material(name: str, kind: str, **inputs: Any) -> Any:
    made = bpy.data.materials.new(name)
    shader = made.node_tree.nodes.new(kind)
    made.node_tree.links.new(shader.outputs[0], made.node_tree.get_output_node("ALL").inputs["Surface"])
    for key, value in inputs.items():
        shader.inputs[key].default_value = value
    return made


def light_with_lobes(scene: Any) -> None:
    scene.world = bpy.data.worlds.new("World")
    nodes, links = scene.world.node_tree.nodes, scene.world.node_tree.links
    place, turn, picture = (nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "Mapping", "TexEnvironment"))
    picture.image, turn.inputs["Rotation"].default_value.z = bpy.data.images.load(str(DATA / "lobes.exr")), 0.7
    nodes["Background"].inputs["Strength"].default_value = 0.8
    links.new(place.outputs["Generated"], turn.inputs["Vector"])
    links.new(turn.outputs[0], picture.inputs["Vector"])
    links.new(picture.outputs[0], nodes["Background"].inputs["Color"])


def red_gem() -> Any:
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=1, radius=0.5)
    bpy.context.object.data.materials.append(
        material("Material", "ShaderNodeBsdfGlass", Color=(0.9, 0.02, 0.04, 1), IOR=1.76)
    )
    return bpy.context.object


def test_the_solitaire_is_as_cycles_draws_it(scene: Any, tmp_path: Path) -> None:
    bpy.ops.import_scene.gltf(filepath=str(DATA / "solitaire.glb"))
    light_with_lobes(scene)
    corners = np.array(
        [own.matrix_world @ Vector(at) for own in scene.objects if own.type == "MESH" for at in own.bound_box]
    )
    middle, size = (corners.min(0) + corners.max(0)) / 2, np.ptp(corners, axis=0).max()
    toward = Vector((0.5, -1, 1.1)).normalized()
    scene.camera.location, scene.camera.rotation_euler = (
        Vector(middle) + toward * float(3 * size),
        toward.to_track_quat("Z", "Y").to_euler(),
    )
    scene.camera.data.lens, scene.camera.data.clip_start = 90, size / 10
    scene.render.resolution_x = scene.render.resolution_y = 192
    scene.gemcube.samples, scene.gemcube.stones_pass, scene.gemcube.metal_pass = 64, True, True
    got = render(scene, "GEMCUBE", tmp_path)
    cycles = scene.cycles
    cycles.samples, cycles.use_denoising, cycles.use_adaptive_sampling, cycles.pixel_filter_type = (
        256,
        False,
        False,
        "BOX",
    )
    cycles.max_bounces = cycles.glossy_bounces = cycles.transmission_bounces = 64
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    want = render(scene, "CYCLES", tmp_path)

    def blocks(values: Any) -> Any:
        return values.reshape(48, 4, 48, 4, -1).mean((1, 3))

    ours, theirs = (blocks(np.minimum(colours(own), 4)) for own in (got, want))
    stones, metal = (blocks(got[f"{name}.X"])[..., 0] for name in ("Stones", "Metal"))
    for name, mask, limit in (
        ("stones", stones > 0.9, 0.04),
        ("metal", metal > 0.9, 0.02),
        ("world", stones + metal == 0, 0.01),
    ):
        error = np.abs(ours - theirs)[mask].sum() / theirs[mask].sum()
        print(f"{name}: {error:.2%} over {mask.sum()} blocks")
        assert error < limit and mask.sum() > 10


@pytest.mark.parametrize("kind", ["PERSP", "ORTHO", "REGION"])
def test_modifiers_instances_and_a_shifted_camera_give_cycles_passes(scene: Any, tmp_path: Path, kind: str) -> None:
    gem = red_gem()
    gem.modifiers.new("Row", "ARRAY").relative_offset_displace.x = 1.3
    twin = bpy.data.objects.new("Twin", gem.data)
    twin.location, twin.scale = (-1.5, 0.8, 0.5), (-1, 1, 1)
    scene.collection.objects.link(twin)
    bpy.ops.object.text_add(location=(-2, -1.5, 0))
    bpy.context.object.data.extrude = 0.1
    bpy.ops.mesh.primitive_torus_add(major_radius=0.5, minor_radius=0.15)
    bpy.ops.object.shade_smooth()
    band, group = bpy.context.object, bpy.data.collections.new("Bands")
    band.users_collection[0].objects.unlink(band)
    group.objects.link(band)
    bpy.ops.object.collection_instance_add(collection=group.name, location=(1, 1.2, 0), rotation=(0.6, 0, 0))
    bpy.ops.mesh.primitive_cube_add(size=3)
    bpy.context.object.hide_render = True
    lens = scene.camera.data
    lens.type, lens.ortho_scale, lens.shift_x, lens.shift_y = kind.replace("REGION", "PERSP"), 7, 0.08, -0.05
    scene.camera.rotation_euler = (0.05, -0.03, 0.3)
    output = scene.render
    output.use_border, output.use_crop_to_border, output.border_min_x, output.border_max_y = (
        kind == "REGION",
        True,
        0.2,
        0.9,
    )
    output.film_transparent = bpy.context.view_layer.use_pass_z = bpy.context.view_layer.use_pass_normal = True
    scene.gemcube.samples, scene.gemcube.stones_pass = 32, True
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.pixel_filter_type = 64, False, "BOX"
    got, want = (render(scene, engine, tmp_path) for engine in ("GEMCUBE", "CYCLES"))

    covered = (want["Combined.A"] == 1) & (got["Combined.A"] == 1)
    assert np.abs(got["Combined.A"] - want["Combined.A"]).sum() < 0.05 * want["Combined.A"].sum()
    assert np.median(np.abs(got["Depth.Z"] - want["Depth.Z"])[covered]) < 0.02 and got["Depth.Z"].max() > 1e4
    assert all(np.abs(got[f"Normal.{axis}"] - want[f"Normal.{axis}"])[covered].mean() < 0.03 for axis in "XYZ")
    red, green, _ = colours(got)[got["Stones.X"] == 1].mean(0)
    assert red > 2 * green


def test_an_animation_moves_and_what_is_left_out_is_told(
    scene: Any, tmp_path: Path, capfd: pytest.CaptureFixture[str]
) -> None:
    gem = red_gem()
    for frame, x in ((1, -2), (2, 2)):
        gem.location.x = x
        gem.keyframe_insert("location", frame=frame)
    tree = gem.active_material.node_tree
    tree.links.new(tree.nodes.new("ShaderNodeTexNoise").outputs["Color"], tree.nodes["Glass BSDF"].inputs["Color"])
    bpy.ops.object.light_add()
    scene.frame_end, scene.render.filepath, scene.render.film_transparent = 2, str(tmp_path / "#"), True
    bpy.ops.render.render(animation=True)
    columns = [
        np.nonzero(OpenEXR.File(str(tmp_path / f"{frame}.exr")).channels()["RGBA"].pixels[..., 3])[1].mean()
        for frame in (1, 2)
    ]
    said = "".join(capfd.readouterr())
    assert (
        columns[0] < 30
        and columns[1] > 66
        and all(words in said for words in ("lamps are left out", "Color nodes"))
    )

    scene.camera.data.type = "PANO"
    with pytest.raises(RuntimeError, match="neither a perspective nor an orthographic"):
        bpy.ops.render.render()


def test_a_render_shows_its_progress_and_can_be_cancelled(scene: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    red_gem()
    scene.gemcube.samples, shares = 65536, []
    # With no window there is no progress bar and no Escape key, so these stand in for Blender's.
    stand_ins = {"update_progress": shares.append, "test_break": lambda: len(shares) == 3}
    own = bpy.types.RenderEngine.__getattribute__
    monkeypatch.setattr(
        module("engine").Engine, "__getattribute__", lambda engine, name: stand_ins.get(name) or own(engine, name)
    )
    bpy.ops.render.render()
    assert 0 < shares[0] < shares[1] < shares[2] < 1 and len(shares) == 3


def test_the_viewports_picture_refines_and_follows_the_newest_view(scene: Any) -> None:
    red_gem()
    stage, refiner, seen = module("stage").Stage(), module("refiner").Refiner(), []
    stage.read(bpy.context.evaluated_depsgraph_get(), False)
    refiner._show = seen.append
    view = {"eye": (0, 0, 5), "samples": 32}
    refiner.want(stage.piece, stage.settings | view | {"size": (2000, 2000), "samples": 65536})
    refiner.want(stage.piece, stage.settings | view | {"size": (640, 64)})
    while refiner.is_busy:
        time.sleep(0.05)
    widths = [own.shape[1] for own in seen]
    after_the_first_look = widths[widths.index(320) + 1 :]
    assert set(after_the_first_look) == {640} and len(after_the_first_look) >= 3 and refiner.status == "Done", widths


@pytest.mark.parametrize("scale", [1, 0.001])
def test_the_panel_adds_a_stone_by_weight_and_weighs_and_exports(scene: Any, tmp_path: Path, scale: float) -> None:
    scene.unit_settings.scale_length = scale
    # In millimetres, whatever the scene says.
    bpy.ops.mesh.primitive_torus_add(
        major_radius=9.65, minor_radius=1, rotation=(math.pi / 2, 0, 0), major_segments=96, minor_segments=32
    )
    bpy.ops.gemcube.give_material(name="platinum")
    scene.cursor.location.z = 14
    bpy.ops.gemcube.add_cut(cut="oval", gem="sapphire", carats=1.5)
    assert 7 < max(bpy.context.object.dimensions) < 9 and bpy.context.object.dimensions.z < 5
    bpy.ops.object.duplicate(linked=True)
    bpy.context.object.location.x = 9
    bpy.ops.gemcube.give_material(name="emerald")
    bpy.ops.gemcube.weigh()
    lines = "\n".join(module("operators").WEIGHED[scene.name])
    grams = float(lines.partition("Platinum: ")[2].split()[0])
    assert "1 × oval sapphire" in lines and "1.500 ct" in lines and "1 × oval emerald" in lines, lines
    assert grams == pytest.approx(2 * math.pi**2 * 9.65 * 20.7e-3, rel=0.02)

    bpy.context.view_layer.update()
    assert module("operators").WEIGHED
    bpy.context.object.scale *= 1.1
    bpy.context.view_layer.update()
    assert not module("operators").WEIGHED

    assert not bpy.ops.gemcube.export.poll()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "ring.blend"))
    for kind in ("bake", "generic", "web") if scale == 1 else ():
        bpy.ops.gemcube.export(kind=kind)
        assert any((tmp_path / f"ring-{kind}" / name).is_file() for name in ("stones.json", "kit.json", "index.html"))


def test_the_command_opens_a_blend_and_runs_none_of_its_scripts(scene: Any, tmp_path: Path) -> None:
    import gemcube

    gem = red_gem()
    gem.modifiers.new("Row", "ARRAY").relative_offset_displace.x = 1.3
    gem.modifiers["Row"].show_viewport = False
    script = bpy.data.texts.new("start.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w')")
    script.use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a ring.blend"))
    (tmp_path / "cut.blend").write_bytes((tmp_path / "a ring.blend").read_bytes()[:500])

    def command(*words: str) -> subprocess.CompletedProcess[str]:
        env = os.environ | {"PYTHONPATH": str(Path(gemcube.__file__).parents[1])}
        return subprocess.run(
            [sys.executable, "-m", "gemcube", *words],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            text=True,
            check=False,
        )

    found = json.loads(command("inspect", "a ring.blend", "--json").stdout)
    red, green, _ = found["parts"][0]["material"]["absorption_per_width"]
    assert found["stones"] == 2 and green > 10 * red and not (tmp_path / "ran").exists()
    assert any("not run" in note for note in found["notes"])
    assert command("render", "a ring.blend", "--camera=Camera", "--size=16", "--samples=1", "-oa.png").returncode == 0
    assert "cannot open cut.blend: Blender could not read it" in command("inspect", "cut.blend").stderr


def test_an_untidy_scene_is_read_as_it_renders(scene: Any) -> None:
    gem = red_gem()
    group = bpy.data.node_groups.new("Gem", "ShaderNodeTree")
    group.interface.new_socket("Tint", socket_type="NodeSocketColor")
    group.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketShader")
    start, glass, end = (group.nodes.new(kind) for kind in ("NodeGroupInput", "ShaderNodeBsdfGlass", "NodeGroupOutput"))
    group.links.new(start.outputs[0], glass.inputs["Color"])
    group.links.new(glass.outputs[0], end.inputs[0])
    tree = gem.active_material.node_tree
    outer = tree.nodes.new("ShaderNodeGroup")
    outer.node_tree = group
    outer.inputs[0].default_value = (0, 0, 1, 1)
    tree.links.new(outer.outputs[0], tree.get_output_node("ALL").inputs["Surface"])

    for name in ("Cutters", "Held", "Hidden"):
        bpy.ops.mesh.primitive_cube_add()
        cube, collection = bpy.context.object, bpy.data.collections.new(name)
        cube.users_collection[0].objects.unlink(cube)
        collection.objects.link(cube)
        scene.collection.children.link(collection)
        cube.name, collection.hide_render = name, name == "Cutters"
    bpy.context.view_layer.layer_collection.children["Held"].holdout = True
    for own in (
        material("Coated", "ShaderNodeBsdfPrincipled", **{"Coat Weight": 1}),
        material("Glow", "ShaderNodeEmission"),
    ):
        cube.data.materials.append(own)
    cube.data.polygons[0].material_index = 1
    cube.hide_set(True)
    bpy.context.view_layer.objects.active = gem
    gem.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")

    counts = len(bpy.data.scenes), len(bpy.data.objects)
    found = module("blend").as_rendered(scene, bpy.context.view_layer)
    stone, box = sorted(found["meshes"], key=lambda mesh: -len(mesh["triangles"]))
    assert (len(stone["triangles"]), stone["materials"][0]["colour"], len(box["triangles"])) == (20, [0, 0, 1], 10)
    assert len(found["notes"]) == 3 and all(word in str(found["notes"]) for word in ("Held", "Coat", "give light"))
    assert counts == (len(bpy.data.scenes), len(bpy.data.objects))


def test_a_small_stone_in_the_startup_file_has_its_weight_and_an_empty_frame_is_no_error(scene: Any) -> None:
    bpy.ops.render.render()
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.gemcube.add_cut(carats=0.05)
    bpy.ops.gemcube.weigh()
    assert "Stones: 0.05 ct" in module("operators").WEIGHED[scene.name]
