//! Catagolue's code for linear growth, which is made from the populations.

use md5::{Digest, Md5};

pub enum Trend {
    Level,
    Linear(String),
}

/// It looks for periods of up to a third of the generations that `populations` covers.
pub fn trend(populations: &[i64]) -> Option<Trend> {
    let longest = populations.len() / 3;
    let gain = |at: usize, time: usize| populations[at + time] - populations[at];
    let do_gains_repeat = |time: usize, period: usize| {
        (0..longest).all(|at| gain(at, time) == gain(at + period, time))
    };
    let period = (1..longest).find(|&period| do_gains_repeat(period, period))?;
    let debris_period = (1..=period).find(|&shorter| do_gains_repeat(period, shorter))?;
    let moment = |power: u32| {
        (0..period).map(|at| i128::from(gain(at, debris_period)).pow(power)).sum::<i128>()
    };
    if moment(1) == 0 {
        return Some(Trend::Level);
    }
    let digest = u128::from_be_bytes(Md5::digest(format!("{}#{}", moment(2), moment(3))).into());
    Some(Trend::Linear(format!("yl{period}_{debris_period}_{}_{digest:032x}", moment(1))))
}
