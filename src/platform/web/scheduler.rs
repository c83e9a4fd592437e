//! Cooperative threads for a web page, which has only one real thread. Each is a stack that the
//! browser suspends and resumes (JavaScript Promise Integration), so code that blocks runs
//! unchanged.
//!
//! Only the thread that holds the *turn* runs. It gives up the turn only when it sleeps, waits for
//! a message or calls `share_time`. While a thread waits for the GPU it may hold locks, so it keeps
//! the turn: the browser's event loop runs, but no other thread does. It keeps the turn in
//! `allow_frames` too. The exception is the drawing of a frame, which takes none of those locks,
//! and so may *borrow* the turn.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SendError, Sender, TryRecvError};

use js_sys::Promise;
use parking_lot::Mutex;
use wasm_bindgen::JsValue;

use super::clock::{Duration, Instant};
use super::host;

/// `share_time` gives up the turn once the thread has held it for this long.
const TIME_SLICE: Duration = Duration::from_millis(12);

/// The events that can wake a suspended thread: the turn is free, a message was sent, or the GPU
/// has finished some work.
#[derive(Clone, Copy)]
pub enum Signal {
    Turn,
    Message,
    Gpu,
}

impl Signal {
    /// Wakes every thread that is waiting for this signal.
    pub fn give(self) {
        host::signal(self as u32);
    }

    /// A promise that resolves when this signal is given, or else after `timeout`.
    pub fn within(self, timeout: Duration) -> Promise {
        host::signalled(self as u32, timeout.as_secs_f64() * 1e3)
    }
}

thread_local! {
    /// When the present turn began, or `None` between turns.
    static TURN: Cell<Option<Instant>> = const { Cell::new(None) };
    /// When the running thread last resumed.
    static RESUMED: Cell<Instant> = Cell::new(Instant::now());
    /// Whether the running thread has borrowed the turn of one that is suspended.
    static IS_BORROWED: Cell<bool> = const { Cell::new(false) };
}

/// Suspends the thread until `promise` settles, and keeps the turn. A rejection gives `undefined`.
#[allow(deprecated, reason = "wasm-bindgen marks it so while it is experimental")]
pub fn wait_for(promise: &Promise) -> JsValue {
    if IS_BORROWED.take() {
        take_turn();
    }
    let value = js_sys::futures::jspi_block_on_promise(promise).unwrap_or_default();
    RESUMED.set(Instant::now());
    value
}

/// Lets other threads run until `promise` settles.
pub fn give_way_until(promise: &Promise) -> JsValue {
    end_turn();
    let value = wait_for(promise);
    take_turn();
    value
}

/// Like `give_way_until`, for the thread that draws frames. It resumes as soon as `promise`
/// settles, and borrows the turn if another thread holds that while it is suspended.
pub fn give_way_until_frame(promise: &Promise) -> JsValue {
    end_turn();
    let value = wait_for(promise);
    if TURN.get().is_some() {
        IS_BORROWED.set(true)
    } else {
        take_turn()
    }
    value
}

/// Runs `work` while holding the turn. Every Rust function that JavaScript calls must wrap its body
/// in this, if it may wait or take a lock.
pub fn as_thread<T>(work: impl FnOnce() -> T) -> T {
    take_turn();
    let result = work();
    end_turn();
    result
}

fn take_turn() {
    while TURN.get().is_some() {
        wait_for(&Signal::Turn.within(Duration::MAX));
    }
    TURN.set(Some(Instant::now()));
}

fn end_turn() {
    if !IS_BORROWED.take() {
        TURN.set(None);
        Signal::Turn.give();
    }
}

/// Lets the browser and the other threads run, if this thread has used up its time slice. Long work
/// calls it often, at points where it holds no lock and is not inside a rayon job, since those jobs
/// point into the stack.
pub fn share_time() {
    if TURN.get().is_some_and(|start| start.elapsed() >= TIME_SLICE) {
        give_way_until(&host::next_turn());
    }
}

/// Lets the browser handle input and draw a frame, if this thread has run for a whole time slice.
/// No other thread runs, so this may be called in the middle of a step or an edit, and even inside
/// a rayon job: a frame never suspends inside a job of its own, so it runs only its own jobs.
pub fn allow_frames() {
    if !IS_BORROWED.get() && RESUMED.get().elapsed() >= TIME_SLICE {
        wait_for(&host::next_turn());
    }
}

pub fn sleep(time: Duration) {
    let start = Instant::now();
    while let Some(left) = time.checked_sub(start.elapsed()) {
        give_way_until(&Signal::Message.within(left));
    }
}

/// Sends a message to a thread that waits in [`receive`].
pub fn send<T>(sender: &Sender<T>, message: T) -> Result<(), SendError<T>> {
    sender.send(message).inspect(|()| Signal::Message.give())
}

pub fn receive<T>(receiver: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    let start = Instant::now();
    share_time();
    loop {
        match (receiver.try_recv(), timeout.saturating_sub(start.elapsed())) {
            (Ok(message), _) => return Ok(message),
            (Err(TryRecvError::Disconnected), _) => return Err(RecvTimeoutError::Disconnected),
            (Err(TryRecvError::Empty), Duration::ZERO) => return Err(RecvTimeoutError::Timeout),
            (Err(TryRecvError::Empty), left) => _ = give_way_until(&Signal::Message.within(left)),
        }
    }
}

pub struct JoinHandle<T>(Arc<Mutex<Option<T>>>);

pub fn spawn<T: 'static>(work: impl FnOnce() -> T + 'static) -> JoinHandle<T> {
    let slot = Arc::new(Mutex::new(None));
    let handle = JoinHandle(slot.clone());
    js_sys::futures::spawn_local(async move {
        let result = as_thread(work);
        *slot.lock() = Some(result);
        Signal::Message.give();
    });
    handle
}

impl<T> JoinHandle<T> {
    pub fn is_finished(&self) -> bool {
        self.0.lock().is_some()
    }

    pub fn join(self) -> std::thread::Result<T> {
        // The thread may be waiting for a message from a sender that has just been dropped.
        Signal::Message.give();
        loop {
            if let Some(result) = self.0.lock().take() {
                return Ok(result);
            }
            give_way_until(&Signal::Message.within(Duration::MAX));
        }
    }
}
