//! The one device and canvas that all of a page's viewers draw with.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use js_sys::Promise;
use wasm_bindgen::prelude::wasm_bindgen;
use wgpu::CurrentSurfaceTexture;

use crate::backend::gpu::{Gpu, adapter};
use crate::platform::gpu_wait::block_on;
use crate::platform::scheduler;
use crate::{Engine, EngineRequest, Error, Result};

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = sharedCanvas)]
    fn shared_canvas() -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = adapterName)]
    fn adapter_name() -> Promise;
}

pub struct Screen {
    pub gpu: Arc<Gpu>,
    surface: wgpu::Surface<'static>,
    configuration: RefCell<wgpu::SurfaceConfiguration>,
}

impl Screen {
    pub fn shared() -> Result<Rc<Self>> {
        thread_local! {
            static SHARED: OnceCell<Result<Rc<Screen>, String>> = const { OnceCell::new() };
        }
        let open = || Self::open().map(Rc::new).map_err(|error| error.to_string());
        SHARED.with(|shared| shared.get_or_init(open).clone()).map_err(Error::NoAdapter)
    }

    fn open() -> Result<Self> {
        let none = || {
            Error::NoAdapter(
                "gpulife needs WebGPU or WebGL 2, and this browser has neither".to_owned(),
            )
        };
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = block_on(wgpu::util::new_instance_with_webgpu_detection(descriptor));
        let surface = instance
            .create_surface(wgpu::SurfaceTarget::Canvas(shared_canvas()))
            .map_err(|_| none())?;
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = block_on(instance.request_adapter(&wanted)).map_err(|_| none())?;
        let mut gpu = Gpu::open_for_drawing(&adapter, wgpu::Features::empty(), adapter.limits())?;
        if gpu.info.backend == wgpu::Backend::BrowserWebGpu {
            complete(&mut Arc::get_mut(&mut gpu).expect("it has just been made").info);
        }
        let mut configuration = surface.get_default_config(&adapter, 1, 1).ok_or_else(none)?;
        let formats = surface.get_capabilities(&adapter).formats;
        configuration.format =
            egui_wgpu::preferred_framebuffer_format(&formats).map_err(|_| none())?;
        Ok(Self { gpu, surface, configuration: configuration.into() })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.borrow().format
    }

    /// The engine that `--backend` calls `name`.
    pub fn engine(&self, name: &str) -> Result<Engine> {
        let backend = Some(name.to_owned());
        EngineRequest { backend, ..EngineRequest::default() }.open_for_window(&self.gpu)
    }

    /// Lets `paint` draw on a canvas of this many pixels, or gives it `None` if the frame must be skipped.
    pub fn draw(&self, [width, height]: [u32; 2], paint: impl FnOnce(Option<&wgpu::Texture>)) {
        let mut configuration = self.configuration.borrow_mut();
        if [configuration.width, configuration.height] != [width, height] {
            (configuration.width, configuration.height) = (width, height);
            self.surface.configure(&self.gpu.device, &configuration);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                paint(Some(&frame.texture));
                self.gpu.queue.present(frame);
            }
            _ => paint(None),
        }
    }
}

/// Fills in the adapter's name, vendor and type, which wgpu leaves blank in a browser.
fn complete(info: &mut wgpu::AdapterInfo) {
    info.name = scheduler::wait_for(&adapter_name()).as_string().unwrap_or_default();
    info.vendor = match info.name.split(' ').next() {
        Some("nvidia") => adapter::NVIDIA,
        Some("intel") => adapter::INTEL,
        _ => 0,
    };
    if !adapter::is_software(info) {
        // A browser does not say whether a GPU is discrete, but nearly all of NVIDIA's are.
        info.device_type = match info.vendor {
            adapter::NVIDIA => wgpu::DeviceType::DiscreteGpu,
            _ => wgpu::DeviceType::IntegratedGpu,
        };
    }
}
