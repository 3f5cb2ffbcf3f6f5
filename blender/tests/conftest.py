"""Installs the packed extension in PyPI's `bpy`, as a user would. `tests/targets/wheel.rs` runs these tests."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import pytest


@pytest.fixture(scope="session", autouse=True)
def installed() -> None:
    assert "BLENDER_USER_RESOURCES" in os.environ, "it would install into your own Blender"
    bpy.ops.extensions.package_install_files(
        filepath=os.environ["EXTENSION"], repo="user_default", enable_on_install=True
    )
    import gemcube

    assert Path(gemcube.__file__).is_relative_to(os.environ["BLENDER_USER_RESOURCES"])


@pytest.fixture
def scene() -> Iterator[Any]:
    """An empty scene with a camera, which gemcube draws in linear light."""
    bpy.ops.wm.read_homefile(use_empty=True)
    own = bpy.context.scene
    own.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    own.collection.objects.link(own.camera)
    own.camera.location.z = 10
    own.render.engine, own.render.resolution_x, own.render.resolution_y = "GEMCUBE", 96, 64
    own.render.image_settings.file_format, own.gemcube.samples = "OPEN_EXR", 4
    yield own
