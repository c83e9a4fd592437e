//! A search over an MPI job. In each round every rank gets a range, sized by its speed in the last.

use std::process;

use serde::{Deserialize, Serialize};

use crate::board::engine::table::AUTO;
use crate::cli::engine_options::EngineOptions;
use crate::cli::{interrupt, mpi};
use crate::platform::cancel;
use crate::platform::clock::{Duration, Instant};
use crate::search::Soups;
use crate::search::claims::Round;
use crate::search::haul::Haul;
use crate::search::worker_pool::WorkerPool;
use crate::universe::shards::rank::Rank;
use crate::{Engine, Result};

const FIRST_SHARE: u64 = 64;

#[derive(Serialize, Deserialize)]
enum Order {
    Start(Soups),
    Run { first: u64, count: u64, old_age: u64 },
}

/// The haul and how long it took.
type Reply = (Haul, Duration);

/// The leader's view of the job. Dropping it ends the job.
pub struct Job {
    rank: Rank,
    pub engine: Engine,
    pool: Option<WorkerPool>,
    /// How many soups each rank gets next.
    shares: Vec<u64>,
}

impl Job {
    /// Joins the job. It returns only on rank 0; the other ranks obey its orders, and then exit.
    pub fn join(options: &EngineOptions) -> anyhow::Result<Self> {
        let (rank, device) = mpi::rank::join_with_device(options)?;
        let shares = vec![FIRST_SHARE; rank.job_size];
        let mut engine = Engine::on_device(device);
        if options.backend == AUTO && engine.adapter().is_some() {
            engine = Engine::sharded(&[engine, Engine::cpu()])?;
        }
        if rank.number == 0 {
            return Ok(Self { rank, engine, pool: None, shares });
        }
        // A scheduler signals every rank. This one must last until the leader has saved the results.
        interrupt::set_work_to_save(true);
        let mut pool = None;
        rank.serve(move |order| obey(order, &engine, &mut pool));
        process::exit(0)
    }

    pub fn start(&mut self, soups: &Soups) -> Result<()> {
        self.ask(|_| Order::Start(soups.clone())).map(drop)
    }

    pub fn run(&mut self, round: &Round) -> Result<Haul> {
        // Near the end, all the shares shrink alike.
        let (total, left) = (self.shares.iter().sum::<u64>(), round.count);
        let start_of = |rank: usize| {
            let before = u128::from(self.shares[..rank].iter().sum::<u64>());
            (before * u128::from(left.min(total)) / u128::from(total)) as u64
        };
        let starts = Vec::from_iter((0..=self.shares.len()).map(start_of));
        let hauls = self.ask(|rank| Order::Run {
            first: round.first.saturating_add(starts[rank]),
            count: starts[rank + 1] - starts[rank],
            old_age: round.old_age,
        })?;
        let mut all = Haul::default();
        for (share, (haul, took)) in self.shares.iter_mut().zip(hauls) {
            let fits = (haul.soups as f64 * round.time.div_duration_f64(took)) as u64;
            *share = fits.clamp(share.div_ceil(2), 4 * *share);
            all.merge(haul);
        }
        Ok(all)
    }

    fn ask(&mut self, order: impl Fn(usize) -> Order) -> Result<Vec<Reply>> {
        let orders = (0..self.shares.len()).map(|rank| (rank, order(rank)));
        self.rank.ask(orders, |own| obey(own, &self.engine, &mut self.pool)).into_iter().collect()
    }
}

fn obey(order: Order, engine: &Engine, pool: &mut Option<WorkerPool>) -> Result<Reply> {
    let (started, stop) = (Instant::now(), interrupt::stop_flag());
    let haul = match (order, pool) {
        (Order::Start(soups), pool) => {
            *pool = Some(WorkerPool::new(&soups, &engine.processors(0.0)?, stop));
            Haul::default()
        }
        (Order::Run { first, count, old_age }, Some(pool)) => {
            let haul =
                pool.run(&Round { first, count, old_age, time: Duration::MAX, stop, given: None })?;
            // A share that was cut short would leave a gap before the next rank's.
            cancel::check(stop)?;
            haul
        }
        _ => unreachable!("a search starts before it runs"),
    };
    Ok((haul, started.elapsed()))
}
