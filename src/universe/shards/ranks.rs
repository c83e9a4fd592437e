//! Workers that are the ranks of an MPI job. Rank 0 leads, and is a worker too.
//!
//! Every order is answered, even if it fails, so no rank is left waiting. If a rank dies, the MPI
//! launcher ends the others.

use std::sync::{Mutex, MutexGuard};
use std::thread;

use mpi::Threading;
use mpi::datatype::{Partition, PartitionMut};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Team;
use super::orders::{BoardId, Order, Reply};
use super::worker::Worker;
use crate::universe::tiles::{Device, TileSet};
use crate::{Error, Result};

const LEADER: i32 = 0;

/// This process's part in the job. Dropping it waits for the other ranks.
pub struct Rank {
    _environment: mpi::environment::Universe,
    pub number: usize,
    /// Which of its host's ranks it is.
    pub number_on_host: usize,
    pub ranks_on_host: usize,
}

#[derive(Serialize, Deserialize)]
enum Message {
    Order(BoardId, Order),
    Deliver(BoardId),
    Quit,
}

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
            .ok_or_else(|| Error::Invalid("this MPI does not allow threads".to_owned()))?;
        let host = world().split_shared(0);
        Ok(Self {
            number: world().rank() as usize,
            number_on_host: host.rank() as usize,
            ranks_on_host: host.size() as usize,
            _environment: environment,
        })
    }

    pub fn job_size(&self) -> usize {
        world().size() as usize
    }

    pub fn send(&self, to: usize, message: &impl Serialize) {
        send(to as i32, message);
    }

    pub fn receive<T: DeserializeOwned>(&self, from: usize) -> T {
        receive(from as i32)
    }

    /// Ends the whole job.
    pub fn abort(&self) -> ! {
        world().abort(1)
    }

    /// Obeys the leader until the job is done.
    pub fn serve(self, device: Device) {
        let mut worker = Worker::new(self.number, device);
        loop {
            match receive(LEADER) {
                Message::Order(board, order) => {
                    send(LEADER, &worker.obey(board, order).map_err(Failure::from))
                }
                Message::Deliver(board) => trade(&mut worker, board),
                Message::Quit => return,
            }
        }
    }
}

impl Drop for Rank {
    fn drop(&mut self) {
        // The others are waiting for this one, so to wait for them would hang.
        if thread::panicking() {
            self.abort();
        }
    }
}

/// The leader's view of the job. Dropping it ends the job.
pub struct Ranks {
    size: usize,
    /// Whoever holds it may call MPI.
    worker: Mutex<Worker>,
    _rank: Rank,
}

impl Ranks {
    pub fn new(leader: Rank, device: Device) -> Self {
        let worker = Mutex::new(Worker::new(leader.number, device));
        Self { size: world().size() as usize, worker, _rank: leader }
    }

    fn worker(&self) -> MutexGuard<'_, Worker> {
        // After a panic, replies are on their way that nobody will take.
        self.worker.lock().unwrap_or_else(|_| world().abort(1))
    }

    fn tell_others(&self, message: &Message) {
        (1..self.size).for_each(|rank| send(rank as i32, message));
    }
}

impl Team for Ranks {
    fn size(&self) -> usize {
        self.size
    }

    fn ask(&self, board: BoardId, orders: Vec<(usize, Order)>) -> Vec<Result<Reply>> {
        let mut worker = self.worker();
        let hand_out = |(rank, order): (usize, Order)| match rank as i32 {
            LEADER => (LEADER, Some(order)),
            rank => {
                send(rank, &Message::Order(board, order));
                (rank, None)
            }
        };
        // All the others are at work before the leader starts.
        let handed_out: Vec<_> = orders.into_iter().map(hand_out).collect();
        let reply = |(rank, own_order)| match own_order {
            Some(order) => worker.obey(board, order),
            None => receive::<Result<Reply, Failure>>(rank).map_err(|failure| failure.on(rank)),
        };
        handed_out.into_iter().map(reply).collect()
    }

    fn deliver(&self, board: BoardId) {
        let mut worker = self.worker();
        self.tell_others(&Message::Deliver(board));
        trade(&mut worker, board);
    }
}

impl Drop for Ranks {
    fn drop(&mut self) {
        self.tell_others(&Message::Quit);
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
            Self::Other(reason) => Error::Invalid(format!("on rank {rank}: {reason}")),
        }
    }
}

/// Every rank sends its outbox and fills its inbox, all at once.
fn trade(worker: &mut Worker, board: BoardId) {
    let mut parcels: Vec<Vec<TileSet>> = vec![Vec::new(); world().size() as usize];
    worker.take_outbox(board).into_iter().for_each(|(rank, tiles)| parcels[rank].push(tiles));
    let pack = |parcel: Vec<TileSet>| if parcel.is_empty() { Vec::new() } else { encode(&parcel) };
    let mut parcels: Vec<Vec<u8>> = parcels.into_iter().map(pack).collect();

    let count = |bytes: usize| i32::try_from(bytes).expect("a rim is under 2 GiB");
    let starts = |lengths: &[i32]| -> Vec<i32> {
        let start =
            |end: &mut usize, &length| Some(count(std::mem::replace(end, *end + length as usize)));
        lengths.iter().scan(0, start).collect()
    };
    let lengths_out: Vec<i32> = parcels.iter().map(|parcel| count(parcel.len())).collect();
    let mut lengths_in = vec![0; parcels.len()];
    world().all_to_all_into(&lengths_out[..], &mut lengths_in[..]);
    // A spare byte keeps each buffer from being empty. Open MPI takes the address of an empty
    // vector, which is 1, for MPI_IN_PLACE.
    parcels.push(vec![0]);
    let (out, starts_in) = (parcels.concat(), starts(&lengths_in));
    let mut received =
        vec![0u8; 1 + lengths_in.iter().map(|&length| length as usize).sum::<usize>()];
    world().all_to_all_varcount_into(
        &Partition::new(&out[..], &lengths_out[..], starts(&lengths_out)),
        &mut PartitionMut::new(&mut received[..], &lengths_in[..], &starts_in[..]),
    );

    for (&start, &length) in starts_in.iter().zip(&lengths_in).filter(|&(_, &length)| length > 0) {
        let parcel: Vec<TileSet> = decode(&received[start as usize..][..length as usize]);
        parcel.into_iter().for_each(|tiles| worker.receive(board, tiles));
    }
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

fn send(rank: i32, message: &impl Serialize) {
    world().process_at_rank(rank).send(&encode(message)[..]);
}

fn receive<T: DeserializeOwned>(rank: i32) -> T {
    decode(&world().process_at_rank(rank).receive_vec().0)
}

fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("every message can be spelled")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("all ranks run the same gpulife")
}
