//! Opens environments by name, and caches their cubemaps on the GPU.

use anyhow::Result;
use gemcube_model::environment::Purpose;
use gemcube_render::{Cubemap, Gpu};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// How many opened environments are cached: enough to switch back and forth without reading a file again.
const KEPT: usize = 8;

#[derive(Default)]
pub struct Environments(Mutex<Known>);

#[derive(Default)]
struct Known {
    /// Environments that the caller supplied from memory. They cannot be opened again, so none is ever evicted.
    given: HashMap<String, Cubemap>,
    /// Rooms and files that were opened by name, the newest first. A room is made for one purpose, and a file serves
    /// any.
    opened: Vec<(String, Option<Purpose>, Cubemap)>,
    backdrop: Option<(String, Arc<image::RgbaImage>)>,
}

impl Environments {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn give(&self, name: &str, cubemap: Cubemap) {
        self.known().given.insert(name.into(), cubemap);
    }

    pub fn take_back(&self, name: &str) {
        self.known().given.remove(name);
    }

    pub fn forget_opened(&self) {
        let mut known = self.known();
        (known.opened, known.backdrop) = Default::default();
    }

    pub fn backdrop(&self, name: &str) -> Result<Arc<image::RgbaImage>> {
        let kept = self.known().backdrop.take().filter(|kept| kept.0 == name);
        let picture = kept.map_or_else(|| gemcube_read::open_picture(name.as_ref()), |kept| Ok(kept.1))?;
        self.known().backdrop = Some((name.into(), picture.clone()));
        Ok(picture)
    }

    pub fn get(&self, gpu: &Gpu, name: &str, purpose: Purpose) -> Result<Cubemap> {
        let known = self.known();
        let opened = known.opened.iter().find(|one| one.0 == name && one.1.is_none_or(|made_for| made_for == purpose));
        if let Some(cubemap) = known.given.get(name).or(opened.map(|one| &one.2)) {
            return Ok(cubemap.clone());
        }
        drop(known);
        let cubemap = Cubemap::new(gpu, &gemcube_read::environment::open(name, purpose)?);
        let opened = &mut self.known().opened;
        opened.insert(0, (name.into(), cubemap.room.map(|_| purpose), cubemap.clone()));
        opened.truncate(KEPT);
        Ok(cubemap)
    }
}
