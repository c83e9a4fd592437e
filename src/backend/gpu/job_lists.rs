//! The jobs of a pass after they have been uploaded to the GPU, with the facts about them that decide
//! which kernel runs.

use super::banks::Banks;
use super::seams;
pub use super::seams::UploadedGroup;
use super::stream::Stream;
use crate::Result;
use crate::backend::Job;

#[derive(Default)]
pub struct JobLists {
    pub groups: Vec<UploadedGroup>,
    pub count: u32,
    /// Whether any tile touches a wall.
    pub has_walls: bool,
    /// Whether any job fails `Job::is_aligned`.
    pub ragged: bool,
    /// The deepest halo that every one of the jobs can fill from its eight neighbours.
    pub max_halo: u32,
}

impl JobLists {
    pub fn upload(mut jobs: Vec<Job>, banks: &Banks, stream: &mut Stream) -> Result<Self> {
        Ok(Self {
            groups: seams::upload_in_groups(&mut jobs, banks, stream)?,
            count: jobs.len() as u32,
            has_walls: jobs.iter().any(|job| job.walls != 0),
            ragged: !jobs.iter().all(Job::is_aligned),
            max_halo: jobs.iter().map(Job::max_halo).min().unwrap_or(0),
        })
    }
}
