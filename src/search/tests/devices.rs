//! How the soups are shared between the host and its devices.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::{after, new, written};
use crate::backend::gpu::soups::{
    Arena, PendingReports, Reports, SoupBatch, SoupDevice, SoupStatus,
};
use crate::backend::gpu::{Gpu, GpuSetup, adapter};
use crate::pattern::soup_start::SoupStart;
use crate::platform::control::Control;
use crate::search::gpu_dispatcher::GpuDispatcher;
use crate::search::round::Round;
use crate::search::worker_pool::WorkerPool;
use crate::{Engine, Result};

/// What a batch costs a simulated device, however few soups it has.
const LATENCY: Duration = Duration::from_millis(1);

/// A fast GPU that runs nothing, and only adds up the time that its batches would take. An eighth
/// of the soups outgrow each arena but the last.
struct Simulated(Arc<Mutex<Usage>>);

#[derive(Default)]
struct Usage {
    batches_queued: u32,
    times_idle: u32,
    on_soups: Duration,
    in_all: Duration,
    max_batch: Duration,
}

impl SoupDevice for Simulated {
    fn arenas(&self) -> Vec<Arena> {
        Arena::ALL.to_vec()
    }

    fn min_batch_size(&self) -> u32 {
        64
    }

    fn start(&mut self, batch: SoupBatch) -> Result<PendingReports> {
        let stage = Arena::ALL.iter().position(|&arena| arena == batch.arena).unwrap();
        let status = |soup: &SoupStart| match soup {
            SoupStart::Small(rows) if rows[8 + stage] >> 8 & 7 == 0 && !batch.keeps_outgrown => {
                SoupStatus::Outgrown
            }
            _ => SoupStatus::Settled,
        };
        let reports =
            Reports::made_up(batch.arena, &Vec::from_iter(batch.soups.iter().map(status)));
        let on_soups = Duration::from_nanos(300 << (3 * stage)) * batch.soups.len() as u32;

        let (shared, mut usage) = (self.0.clone(), self.0.lock());
        usage.times_idle += u32::from(usage.batches_queued == 0);
        usage.batches_queued += 1;
        usage.on_soups += on_soups;
        usage.in_all += LATENCY + on_soups;
        usage.max_batch = usage.max_batch.max(LATENCY + on_soups);
        Ok(Box::new(move || {
            shared.lock().batches_queued -= 1;
            Ok((reports, LATENCY + on_soups))
        }))
    }
}

fn round(count: u64) -> Round<'static> {
    Round {
        first: 0,
        count,
        min_lifespan: u64::MAX,
        time_limit: Duration::MAX,
        control: Control::NONE,
        user_soups: None,
    }
}

#[test]
fn a_device_is_kept_busy_with_large_batches_however_many_workers_there_are() {
    for workers in [1, 64] {
        let usage = Arc::<Mutex<Usage>>::default();
        let dispatcher = GpuDispatcher::new(Box::new(Simulated(usage.clone())));
        let mut pool =
            WorkerPool::with_dispatcher(&new("k_test", "C1", "Life", 0).soups, dispatcher, workers);
        let findings = pool.run(&round(1_000_000)).unwrap();
        assert_eq!((findings.soups, findings.finished_on_gpu), (1_000_000, 1_000_000));
        let [found] = Vec::from_iter(findings.objects.values())[..] else {
            panic!("one kind is reported")
        };
        assert_eq!((found.count, &found.samples), (1_000_000, &Vec::from_iter(0..10)));

        // The device may be idle only before its first batch, and once for each larger arena at the
        // end.
        let usage = usage.lock();
        assert!(usage.times_idle <= Arena::ALL.len() as u32, "idle {} times", usage.times_idle);
        assert!(usage.on_soups.div_duration_f64(usage.in_all) > 0.9, "{:?}", usage.on_soups);
        assert!(usage.max_batch < Duration::from_millis(100), "{:?}", usage.max_batch);
    }
}

/// A GPU whose workgroup memory fits only the smallest arena, so that many soups go back to the
/// CPU.
fn cramped_gpu() -> GpuSetup {
    let instance = wgpu::Instance::new(adapter::instance_descriptor());
    let found = adapter::matching(&adapter::all(&instance), None).unwrap().remove(0);
    let limits = wgpu::Limits { max_compute_workgroup_storage_size: 8192, ..Default::default() };
    GpuSetup::new(Gpu::open_with(&found, wgpu::Features::empty(), limits).unwrap())
}

#[test]
fn the_host_carries_on_with_the_soups_that_the_kernel_cannot_finish() {
    // One of these leaves a switch engine, whose trail is counted out to a distance from the soup.
    let [mut on_cpu, mut on_gpu] = [Engine::cpu(), Engine::on_gpu(cramped_gpu())]
        .map(|engine| after(new("k_gpulife", "C1", "Life", 94_000), &engine, 600));
    assert!((300..560).contains(&on_gpu.findings.finished_on_gpu));
    assert_eq!(on_gpu.growing().count(), 1);
    assert_eq!(written(&mut on_gpu), written(&mut on_cpu));
}

#[test]
fn the_cpu_searches_while_the_kernels_compile_and_then_the_gpu_joins_it() {
    let (setup, soups) = (cramped_gpu(), new("k_test", "C1", "Life", 0).soups);
    let processors = Engine::auto_with_gpu(Some(Engine::on_gpu(setup.clone())))
        .search_processors(f64::MAX)
        .unwrap();
    let compiler_held_up = setup.gpu.trials.try_block_trials().unwrap();
    let mut pool = WorkerPool::new(&soups, &processors, Control::NONE);
    let alone = [0, 1].map(|_| pool.run(&round(2000)).unwrap());
    let was_compiling = pool.is_compiling();
    drop(compiler_held_up);
    assert!(was_compiling && alone.iter().all(|it| (it.soups, it.finished_on_gpu) == (2000, 0)));

    let replies = std::iter::repeat_with(|| pool.run(&round(2000)).unwrap());
    let together = replies.take(5000).find(|findings| findings.finished_on_gpu > 0).unwrap();
    assert!(together.objects == alone[0].objects);
}
