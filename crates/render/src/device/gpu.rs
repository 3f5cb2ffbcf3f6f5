//! Opens the device, and reports its validation errors and its loss as `Result`s.

use super::cache::locked;
use anyhow::Result;
use gemcube_model::{error, require};
use std::{
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

/// Whether a thread may block on the GPU. In a browser it may not: there, [`Gpu::finish`] returns at once and only the
/// `_async` forms read anything back.
const CAN_WAIT: bool = !cfg!(target_arch = "wasm32");

const NO_ADAPTER: &str = "no GPU adapter was found. Install your graphics driver or, on a machine without a GPU, \
    Mesa's software one (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

/// Counts of the slow work that a renderer and all its clones have done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Facet maps and cubemaps made of stone shapes.
    pub bakes: u64,
    /// Uploads of a scene's bakes and BVHs.
    pub tables: u64,
    /// Bakes of a scene's visibility probes, which record what lies around each stone.
    pub surroundings: u64,
    /// Shaders compiled.
    pub shaders: u64,
}

/// How long some GPU work took. In a browser it is set later, when the work completes.
pub type Elapsed = Arc<OnceLock<Duration>>;

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    state: Arc<Mutex<DeviceState>>,
    pub(super) pipeline_cache: Arc<OnceLock<wgpu::PipelineCache>>,
}

#[derive(Default)]
struct DeviceState {
    /// The first uncaptured error since the last check.
    error: Option<String>,
    /// The driver's message, if the device was lost.
    loss: Option<String>,
    work: Work,
}

impl Gpu {
    /// The 64-bit atomics that the software rasteriser needs.
    pub const WIDE_ATOMICS: wgpu::Features =
        wgpu::Features::SHADER_INT64.union(wgpu::Features::SHADER_INT64_ATOMIC_ALL_OPS);

    /// The fastest adapter, with no window. `WGPU_BACKEND` and `WGPU_POWER_PREF` can choose another.
    pub fn open() -> Result<Self> {
        Self::open_named(None)
    }

    /// `wanted` is a substring of an adapter's name or of its backend's, in any case.
    pub fn open_named(wanted: Option<&str>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Ok(pollster::block_on(Self::open_for(&instance, None, wanted))?.0)
    }

    pub async fn open_for(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        wanted: Option<&str>,
    ) -> Result<(Self, wgpu::Adapter)> {
        if let Some(wanted) = wanted {
            let adapter = named_adapter(instance, wanted).await?;
            return Ok((Self::on(&adapter).await?, adapter));
        }
        // Of one GPU's backends wgpu takes Vulkan first, whose compilers are far quicker than Direct3D's.
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|_| error!(NoAdapter, "{NO_ADAPTER}"))?;
        let refusal = match Self::on(&adapter).await {
            Ok(gpu) => return Ok((gpu, adapter)),
            Err(refusal) => refusal,
        };
        // A driver that is broken for one API may work through another.
        for other in instance.enumerate_adapters(wgpu::Backends::all()).await {
            if surface.is_none_or(|surface| other.is_surface_supported(surface))
                && let Ok(gpu) = Self::on(&other).await
            {
                return Ok((gpu, other));
            }
        }
        Err(refusal)
    }

    async fn on(adapter: &wgpu::Adapter) -> Result<Self> {
        // WebGPU's default limits serve all but very large scenes. For those, ask for the adapter's own size limits.
        let limit = adapter.limits();
        let required_limits = wgpu::Limits {
            max_buffer_size: limit.max_buffer_size,
            max_storage_buffer_binding_size: limit.max_storage_buffer_binding_size,
            max_texture_array_layers: limit.max_texture_array_layers,
            ..wgpu::Limits::default()
        }
        .or_worse_values_from(&limit);
        let optional = wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::PIPELINE_CACHE | Self::WIDE_ATOMICS;
        let required_features = adapter.features() & optional;
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("gemcube"),
            required_features,
            required_limits,
            ..Default::default()
        });
        let (device, queue) =
            request.await.map_err(|cause| error!(NoAdapter, "cannot open {}: {cause}", adapter.get_info().name))?;

        let gpu = Self::new(&device, &queue);
        let [errors, losses] = [(); 2].map(|()| gpu.state.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = locked(&errors).error.get_or_insert(error.to_string())));
        device.set_device_lost_callback(move |_, cause| locked(&losses).loss = Some(cause));
        Ok(gpu)
    }

    /// Wraps the application's device, and leaves its error handlers alone.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone(), state: Arc::default(), pipeline_cache: Arc::default() }
    }

    pub fn name(&self) -> String {
        self.device.adapter_info().name
    }

    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn work(&self) -> Work {
        locked(&self.state).work
    }

    pub(crate) fn count(&self, add: impl FnOnce(&mut Work)) {
        add(&mut locked(&self.state).work);
    }

    /// Only a device's owner gets its loss callback, so test by mapping a buffer, which no lost device can do.
    fn is_lost(&self) -> bool {
        if !CAN_WAIT {
            return locked(&self.state).loss.is_some();
        }
        let usage = wgpu::BufferUsages::MAP_READ;
        let descriptor = wgpu::BufferDescriptor { label: Some("loss check"), size: 4, usage, mapped_at_creation: true };
        self.device.create_buffer(&descriptor).get_mapped_range(..).is_err()
    }

    /// Fails if the device is lost, or has reported an error since the last check.
    pub fn check(&self) -> Result<()> {
        if self.is_lost() {
            let cause = locked(&self.state).loss.clone().filter(|cause| !cause.is_empty());
            let cause = cause.map_or(String::new(), |cause| format!(": {cause}"));
            return Err(error!(DeviceLost, "the GPU ({}) was lost{cause}", self.name()));
        }
        let error = locked(&self.state).error.take();
        error.map_or(Ok(()), |error| Err(error!(Gpu, "the GPU ({}) failed: {error}", self.name())))
    }

    /// Runs `work` inside error scopes, so GPU errors are returned and reach no handler: wgpu's default one panics.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        pollster::block_on(self.guarded_async(async { work() }))
    }

    /// In a browser, other tasks would interleave with the error scopes, so errors are left to the device's handler.
    pub async fn guarded_async<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.check()?;
        let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Internal];
        let scopes = filters.map(|filter| CAN_WAIT.then(|| self.device.push_error_scope(filter)));
        let outcome = work.await;
        let errors: Vec<_> =
            scopes.into_iter().flatten().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        self.check()?;
        require!(errors.is_empty(), Gpu, "the GPU ({}) failed: {}", self.name(), errors[0]);
        outcome
    }

    /// Waits for all submitted work.
    pub fn finish(&self) -> Result<()> {
        let waited = gemcube_bake::internal::wait(&self.device);
        self.check()?;
        Ok(waited?)
    }

    pub async fn finish_async(&self) -> Result<()> {
        if !CAN_WAIT {
            let (sender, done) = futures_channel::oneshot::channel();
            self.queue.on_submitted_work_done(move || _ = sender.send(()));
            _ = done.await;
        }
        self.finish()
    }

    /// Calls `submit`, waits for the GPU, and measures the wall time of both.
    pub fn timed(&self, submit: impl FnOnce()) -> Result<Elapsed> {
        let (start, elapsed) = (web_time::Instant::now(), Elapsed::default());
        submit();
        self.finish()?;
        let own = elapsed.clone();
        let stop = move || _ = own.set(start.elapsed());
        if CAN_WAIT {
            stop()
        } else {
            self.queue.on_submitted_work_done(stop)
        }
        Ok(elapsed)
    }

    pub fn submit(&self, label: &str, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) });
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }
}

async fn named_adapter(instance: &wgpu::Instance, wanted: &str) -> Result<wgpu::Adapter> {
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    require!(!adapters.is_empty(), NoAdapter, "{NO_ADAPTER}");
    let names: Vec<String> =
        adapters.iter().map(wgpu::Adapter::get_info).map(|info| format!("{} ({})", info.name, info.backend)).collect();
    let place = names.iter().position(|name| name.to_lowercase().contains(&wanted.trim().to_lowercase()));
    let unknown = || error!(NoAdapter, "no adapter is called `{wanted}`; the adapters are {}", names.join(", "));
    place.map(|place| adapters.swap_remove(place)).ok_or_else(unknown)
}
