//! Spreads a search over the ranks of an MPI job. In each round, rank 0 gives every rank a range of
//! soups, whose length follows from that rank's speed in the round before.

use std::process;

use serde::{Deserialize, Serialize};

use crate::board::engine::table::AUTO;
use crate::cli::engine_options::EngineOptions;
use crate::cli::{interrupt, mpi};
use crate::platform::clock::{Duration, Instant};
use crate::search::SoupSource;
use crate::search::collisions::source::CollisionSource;
use crate::search::findings::Findings;
use crate::search::round::Round;
use crate::search::worker_pool::WorkerPool;
use crate::universe::shards::rank::Rank;
use crate::{CollisionSettings, Engine, Result};

/// How many soups each rank gets in the first round, before its speed is known.
const SOUPS_PER_RANK_AT_FIRST: u64 = 64;

/// A message from rank 0 that tells a rank what to do.
#[derive(Serialize, Deserialize)]
enum RankCommand {
    /// With the soups come the settings of the collisions, if those are the soups.
    Start(Box<(SoupSource, Option<CollisionSettings>)>),
    Run {
        first: u64,
        count: u64,
        min_lifespan: u64,
    },
}

/// A rank's findings, and how long it took to get them.
type FindingsAndDuration = (Findings, Duration);

/// The search's MPI job, as rank 0 controls it. Dropping it ends the job.
pub struct MpiSearchJob {
    rank: Rank,
    pub engine: Engine,
    pool: Option<WorkerPool>,
    /// How many soups each rank gets next.
    soups_per_rank: Vec<u64>,
}

impl MpiSearchJob {
    /// Joins the MPI job. This returns only on rank 0. The other ranks carry out its orders, and
    /// then exit.
    pub fn join(options: &EngineOptions) -> anyhow::Result<Self> {
        let (rank, device) = mpi::rank::join_with_device(options)?;
        let soups_per_rank = vec![SOUPS_PER_RANK_AT_FIRST; rank.job_size];
        let mut engine = Engine::on_device(device);
        if options.backend == AUTO && engine.adapter().is_some() {
            engine = Engine::sharded(&[engine, Engine::cpu()])?;
        }
        if rank.number == 0 {
            return Ok(Self { rank, engine, pool: None, soups_per_rank });
        }
        // A cluster's scheduler signals every rank. This one must stay alive until rank 0 has saved
        // the results.
        interrupt::set_work_to_save(true);
        let mut pool = None;
        rank.serve(move |order| execute_command(order, &engine, &mut pool));
        process::exit(0)
    }

    pub fn start(&mut self, soups: &SoupSource) -> Result<()> {
        let start =
            Box::new((soups.clone(), soups.collisions.as_ref().map(|it| it.settings.clone())));
        self.send_to_all_ranks(|_| RankCommand::Start(start.clone())).map(drop)
    }

    pub fn run(&mut self, round: &Round) -> Result<Findings> {
        // If fewer soups are left than the shares add up to, all the shares shrink in proportion.
        let (total, left) = (self.soups_per_rank.iter().sum::<u64>(), round.count);
        let start_of = |rank: usize| {
            let before = u128::from(self.soups_per_rank[..rank].iter().sum::<u64>());
            (before * u128::from(left.min(total)) / u128::from(total)) as u64
        };
        let starts = Vec::from_iter((0..=self.soups_per_rank.len()).map(start_of));
        let replies = self.send_to_all_ranks(|rank| RankCommand::Run {
            first: round.first.saturating_add(starts[rank]),
            count: starts[rank + 1] - starts[rank],
            min_lifespan: round.min_lifespan,
        })?;
        let mut all = Findings::default();
        for (share, (findings, took)) in self.soups_per_rank.iter_mut().zip(replies) {
            let fits = (findings.soups as f64 * round.time_limit.div_duration_f64(took)) as u64;
            *share = fits.clamp(share.div_ceil(2), 4 * *share);
            all.merge(findings);
        }
        Ok(all)
    }

    /// Sends each rank the order that `order` makes for its number, and waits for all the replies.
    fn send_to_all_ranks(
        &mut self,
        order: impl Fn(usize) -> RankCommand,
    ) -> Result<Vec<FindingsAndDuration>> {
        let orders = (0..self.soups_per_rank.len()).map(|rank| (rank, order(rank)));
        self.rank
            .ask(orders, |own| execute_command(own, &self.engine, &mut self.pool))
            .into_iter()
            .collect()
    }
}

fn execute_command(
    order: RankCommand,
    engine: &Engine,
    pool: &mut Option<WorkerPool>,
) -> Result<FindingsAndDuration> {
    let (started, control) = (Instant::now(), interrupt::signal_control());
    let findings = match (order, pool) {
        (RankCommand::Start(start), pool) => {
            let (mut soups, settings) = *start;
            if let Some(settings) = settings.filter(|_| soups.collisions.is_none()) {
                soups.collisions = Some(CollisionSource::new(settings, control)?.into());
            }
            *pool = Some(WorkerPool::new(&soups, &engine.search_processors(0.0)?, control));
            Findings::default()
        }
        (RankCommand::Run { first, count, min_lifespan }, Some(pool)) => {
            let findings = pool.run(&Round {
                first,
                count,
                min_lifespan,
                time_limit: Duration::MAX,
                control,
                user_soups: None,
            })?;
            // If a stop cut this range short, its findings are dropped. They would leave a gap
            // before the next rank's range.
            control.check()?;
            findings
        }
        _ => unreachable!("a search starts before it runs"),
    };
    Ok((findings, started.elapsed()))
}
