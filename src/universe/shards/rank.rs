//! One process, or *rank*, of an MPI job. Rank 0 is the leader, which sends orders, and the other
//! ranks answer them. Split boards and the soup search both run this way.
//!
//! Every order is answered, even if it fails, so no rank is left waiting. If a rank dies, the MPI
//! launcher ends the others.

use std::thread;

use mpi::Threading;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, invalid};

const LEADER: i32 = 0;

/// This process's membership of the job. When the leader drops its `Rank`, it tells the other ranks
/// to stop, and waits for them.
pub struct Rank {
    _environment: mpi::environment::Universe,
    pub number: usize,
    pub job_size: usize,
    /// This rank's index among the ranks that run on the same host.
    pub number_on_host: usize,
    pub ranks_on_host: usize,
}

/// An `Error` in a form that can be sent to the leader.
#[derive(Serialize, Deserialize)]
enum Failure {
    OutOfMemory { needed: u64, limit: Option<u64> },
    Gpu(String),
    Other(String),
}

impl Rank {
    pub fn join() -> Result<Self> {
        let (environment, _) = mpi::initialize_with_threading(Threading::Serialized)
            .filter(|&(_, threading)| threading >= Threading::Serialized)
            .ok_or_else(|| invalid!("this MPI does not allow threads"))?;
        let host = world().split_shared(0);
        Ok(Self {
            number: world().rank() as usize,
            job_size: world().size() as usize,
            number_on_host: host.rank() as usize,
            ranks_on_host: host.size() as usize,
            _environment: environment,
        })
    }

    /// Ends the whole job.
    pub fn abort(&self) -> ! {
        world().abort(1)
    }

    /// Answers the leader's orders until the job ends.
    pub fn serve<O: DeserializeOwned, R: Serialize>(self, mut obey: impl FnMut(O) -> Result<R>) {
        while let Some(order) = receive(LEADER) {
            send(LEADER, &obey(order).map_err(Failure::from));
        }
    }

    /// Sends each order to the rank whose number comes with it, and waits for all the replies, which
    /// come in the same order. No rank may get two orders. The leader carries out its own order by
    /// calling `obey`.
    pub fn ask<O: Serialize, R: DeserializeOwned>(
        &self,
        orders: impl Iterator<Item = (usize, O)>,
        mut obey: impl FnMut(O) -> Result<R>,
    ) -> Vec<Result<R>> {
        let hand_out = |(rank, order): (usize, O)| match rank as i32 {
            LEADER => (LEADER, Some(order)),
            rank => {
                send(rank, &Some(order));
                (rank, None)
            }
        };
        // Every order is sent before the leader starts on its own, so that all the ranks work at
        // once.
        let handed_out: Vec<_> = orders.map(hand_out).collect();
        let reply = |(rank, own_order)| match own_order {
            Some(order) => obey(order),
            None => receive::<Result<R, Failure>>(rank).map_err(|failure| failure.on(rank)),
        };
        handed_out.into_iter().map(reply).collect()
    }
}

impl Drop for Rank {
    fn drop(&mut self) {
        // After a panic the other ranks still wait for this one, so a normal exit would hang.
        if thread::panicking() {
            self.abort();
        } else if self.number as i32 == LEADER {
            (1..self.job_size).for_each(|rank| send(rank as i32, &None::<()>));
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::OutOfMemory { needed, limit } => Self::OutOfMemory { needed, limit },
            Error::Gpu(reason) => Self::Gpu(reason),
            other => Self::Other(other.to_string()),
        }
    }
}

impl Failure {
    fn on(self, rank: i32) -> Error {
        match self {
            Self::OutOfMemory { needed, limit } => Error::OutOfMemory { needed, limit },
            Self::Gpu(reason) => Error::Gpu(format!("on rank {rank}, {reason}")),
            Self::Other(reason) => Error::Rank { rank: rank as u32, reason },
        }
    }
}

pub(super) fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

fn send(rank: i32, message: &impl Serialize) {
    world().process_at_rank(rank).send(&encode_after(Vec::new(), message)[..]);
}

fn receive<T: DeserializeOwned>(rank: i32) -> T {
    decode(&world().process_at_rank(rank).receive_vec().0)
}

/// Appends the bytes of `message` to `bytes`.
pub(super) fn encode_after(bytes: Vec<u8>, message: &impl Serialize) -> Vec<u8> {
    postcard::to_io(message, bytes).expect("every message can be encoded")
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("all ranks run the same gpulife")
}
