"""Blender's Cycles, with OpenImageDenoise."""

from __future__ import annotations

import math

import bpy
import numpy as np
from mathutils import Vector
from scene import FOV_DEGREES, MAX_BOUNCES, Pixels, Scene


class Renderer:
    can_denoise = True

    def __init__(self, scene: Scene, on_gpu: bool) -> None:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.import_scene.gltf(filepath=str(scene.model))
        own, self._file = bpy.context.scene, str(scene.model.with_name("cycles.exr"))
        own.world = bpy.data.worlds.new("Light")
        nodes = own.world.node_tree.nodes
        picture = nodes.new("ShaderNodeTexEnvironment")
        picture.image = bpy.data.images.load(str(scene.light))
        own.world.node_tree.links.new(picture.outputs[0], nodes["Background"].inputs[0])

        eye, target = (Vector((x, -z, y)) for x, y, z in (scene.eye, scene.target))
        bpy.ops.object.camera_add(location=eye, rotation=(eye - target).to_track_quat("Z", "Y").to_euler())
        own.camera, distance = bpy.context.object, (eye - target).length
        lens = own.camera.data
        lens.angle, lens.clip_start, lens.clip_end = math.radians(FOV_DEGREES), distance / 2, distance * 2

        output, cycles = own.render, own.cycles
        output.engine, output.use_persistent_data = "CYCLES", True
        output.resolution_x = output.resolution_y = scene.side
        output.image_settings.file_format, output.image_settings.color_depth = "OPEN_EXR", "32"
        # Its defaults clamp, blur and cut short the light in a stone, and so converge to another picture.
        cycles.max_bounces = cycles.glossy_bounces = cycles.transmission_bounces = MAX_BOUNCES
        cycles.sample_clamp_indirect = cycles.blur_glossy = 0
        cycles.use_adaptive_sampling, cycles.pixel_filter_type = False, "BOX"
        if on_gpu:
            devices = bpy.context.preferences.addons["cycles"].preferences
            devices.compute_device_type = "OPTIX"
            devices.refresh_devices()
            cycles.device, cycles.denoising_use_gpu = "GPU", True

    def render(self, samples: int, denoise: bool) -> None:
        cycles = bpy.context.scene.cycles
        cycles.samples, cycles.seed, cycles.use_denoising = samples, samples, denoise
        bpy.ops.render.render()

    def pixels(self) -> Pixels:
        bpy.data.images["Render Result"].save_render(self._file)
        saved = bpy.data.images.load(self._file)
        return np.array(saved.pixels[:], np.float32).reshape(*saved.size, 4)[::-1]
