//! A *team* is the workers of a split board, together with the means by which orders and rims reach
//! them.

use parking_lot::Mutex;

use super::orders::{BoardId, Order, Reply};
use super::worker::ShardWorker;
use crate::Result;
use crate::platform::threads;
use crate::universe::tiles::Device;

pub trait Team: Send + Sync {
    fn size(&self) -> usize;

    /// Sends each order to the worker whose number comes with it, and waits for all the replies,
    /// which come in the same order. No worker may get two orders.
    fn ask(&self, board: BoardId, orders: Vec<(usize, Order)>) -> Vec<Result<Reply>>;

    /// Moves the tiles in every worker's outbox to the inboxes of the workers that they are for.
    fn deliver(&self, board: BoardId);
}

/// Workers in this process.
pub struct ThreadTeam(Vec<Mutex<ShardWorker>>);

impl ThreadTeam {
    pub fn new(devices: &[Device]) -> Self {
        let worker = |(number, device): (usize, &Device)| ShardWorker::new(number, device.clone());
        Self(devices.iter().enumerate().map(worker).map(Mutex::new).collect())
    }
}

impl Team for ThreadTeam {
    fn size(&self) -> usize {
        self.0.len()
    }

    fn ask(&self, board: BoardId, mut orders: Vec<(usize, Order)>) -> Vec<Result<Reply>> {
        let obey = |(number, order): (usize, _)| self.0[number].lock().obey(board, order);
        let last = orders.pop();
        // These are not rayon's threads, because they wait for GPUs and disks.
        threads::scope(|scope| {
            let others: Vec<_> =
                orders.into_iter().map(|it| scope.spawn(move || obey(it))).collect();
            let last = last.map(obey);
            others.into_iter().map(|it| threads::unwrap_joined(it.join())).chain(last).collect()
        })
    }

    fn deliver(&self, board: BoardId) {
        for sender in 0..self.size() {
            let outbox = self.0[sender].lock().take_outbox(board);
            outbox.into_iter().for_each(|(to, tiles)| self.0[to].lock().receive(board, tiles));
        }
    }
}
