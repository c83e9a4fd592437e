//! A `Team` whose workers are the ranks of an MPI job. Rank 0 is the leader, and is a worker too.

use std::sync::Mutex;

use mpi::datatype::{Partition, PartitionMut};
use mpi::traits::{Communicator, CommunicatorCollectives};
use serde::{Deserialize, Serialize};

use super::Team;
use super::orders::{BoardId, Order, Reply};
use super::rank::{Rank, decode, encode_after, world};
use super::worker::ShardWorker;
use crate::Result;
use crate::universe::tiles::{Device, RimTiles};

#[derive(Serialize, Deserialize)]
enum Message {
    Order(BoardId, Order),
    Deliver(BoardId),
}

/// Makes this rank a worker, and carries out the leader's orders until the job ends.
pub fn serve(rank: Rank, device: Device) {
    let mut worker = ShardWorker::new(rank.number, device);
    rank.serve(|message| obey(&mut worker, message));
}

fn obey(worker: &mut ShardWorker, message: Message) -> Result<Reply> {
    match message {
        Message::Order(board, order) => worker.obey(board, order),
        Message::Deliver(board) => {
            exchange_rims(worker, board);
            Ok(Reply::Done)
        }
    }
}

/// The team, as the leader holds it. Dropping it ends the job.
pub struct MpiTeam {
    /// The leader's own worker. Only the thread that holds this lock may call MPI.
    worker: Mutex<ShardWorker>,
    leader: Rank,
}

impl MpiTeam {
    pub fn new(leader: Rank, device: Device) -> Self {
        Self { worker: Mutex::new(ShardWorker::new(leader.number, device)), leader }
    }

    fn send(&self, messages: impl Iterator<Item = (usize, Message)>) -> Vec<Result<Reply>> {
        // A poisoned lock means that a panic left replies unread, so the job cannot go on.
        let mut worker = self.worker.lock().unwrap_or_else(|_| self.leader.abort());
        self.leader.ask(messages, |message| obey(&mut worker, message))
    }
}

impl Team for MpiTeam {
    fn size(&self) -> usize {
        self.leader.job_size
    }

    fn ask(&self, board: BoardId, orders: Vec<(usize, Order)>) -> Vec<Result<Reply>> {
        self.send(orders.into_iter().map(|(rank, order)| (rank, Message::Order(board, order))))
    }

    fn deliver(&self, board: BoardId) {
        self.send((0..self.size()).map(|rank| (rank, Message::Deliver(board))));
    }
}

/// The halo exchange: in one collective call, every rank sends its outbox and fills its inbox.
fn exchange_rims(worker: &mut ShardWorker, board: BoardId) {
    let mut parcels: Vec<Vec<RimTiles>> = vec![Vec::new(); world().size() as usize];
    worker.take_outbox(board).into_iter().for_each(|(rank, tiles)| parcels[rank].push(tiles));
    // Each buffer has room for a spare byte, since Open MPI takes the address of an unallocated
    // vector, which is 1, for MPI_IN_PLACE.
    let (mut out, mut lengths_out) = (Vec::with_capacity(1), Vec::new());
    let count = |bytes: usize| i32::try_from(bytes).expect("a rim is under 2 GiB");
    for parcel in parcels {
        let start = out.len();
        if !parcel.is_empty() {
            out = encode_after(out, &parcel);
        }
        lengths_out.push(count(out.len() - start));
    }
    let starts = |lengths: &[i32]| -> Vec<i32> {
        let start =
            |end: &mut usize, &length| Some(count(std::mem::replace(end, *end + length as usize)));
        lengths.iter().scan(0, start).collect()
    };
    let mut lengths_in = vec![0; lengths_out.len()];
    world().all_to_all_into(&lengths_out[..], &mut lengths_in[..]);
    let starts_in = starts(&lengths_in);
    let mut received =
        vec![0u8; 1 + lengths_in.iter().map(|&length| length as usize).sum::<usize>()];
    world().all_to_all_varcount_into(
        &Partition::new(&out[..], &lengths_out[..], starts(&lengths_out)),
        &mut PartitionMut::new(&mut received[..], &lengths_in[..], &starts_in[..]),
    );

    for (&start, &length) in starts_in.iter().zip(&lengths_in).filter(|&(_, &length)| length > 0) {
        let parcel: Vec<RimTiles> = decode(&received[start as usize..][..length as usize]);
        parcel.into_iter().for_each(|tiles| worker.receive(board, tiles));
    }
}
