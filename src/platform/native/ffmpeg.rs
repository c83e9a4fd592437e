//! Encodes video, by piping raw frames to the `ffmpeg` program on the path.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use super::atomic_file::AtomicFile;

/// Each container, with the name and the options of an encoder for it. The first one that this
/// ffmpeg has is used, since some builds leave out x264.
const ENCODERS: [(&str, &str, &str); 4] = [
    ("mp4", "libx264", "-crf 20 -movflags +faststart"),
    ("mp4", "libopenh264", "-b:v 20M -movflags +faststart"),
    ("webm", "libvpx-vp9", "-crf 28 -b:v 0 -cpu-used 5 -row-mt 1"),
    ("webm", "libvpx", "-crf 10 -b:v 20M"),
];
/// Most players need even sides, and colours in this form.
const COLOUR_OPTIONS: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc bt709";
const HOW_TO_INSTALL: &str = cfg_select! {
    windows => "winget install ffmpeg",
    target_os = "macos" => "brew install ffmpeg",
    _ => "sudo apt install ffmpeg",
};

/// A running ffmpeg. Dropping this ends it, and leaves any old file as it was.
pub struct VideoEncoder {
    ffmpeg: Child,
    /// A temporary file for what ffmpeg prints. With a pipe, ffmpeg would stall once that was full.
    messages: File,
    file: AtomicFile,
}

impl VideoEncoder {
    #[cfg(feature = "workbench")]
    pub const IS_SUPPORTED: bool = true;

    /// Fails if there is no ffmpeg that can write `container`, which is `mp4` or `webm`.
    pub fn check(container: &str) -> io::Result<()> {
        find_encoder(container).map(drop)
    }

    pub fn start(
        file: AtomicFile,
        container: &str,
        [width, height]: [u32; 2],
        seconds_per_frame: f64,
    ) -> io::Result<Self> {
        let (encoder, options) = find_encoder(container)?;
        let rate = 1.0 / seconds_per_frame;
        let arguments = format!(
            "-v error -f rawvideo -pix_fmt rgb0 -s {width}x{height} -framerate {rate} -i - \
             {COLOUR_OPTIONS} -c:v {encoder} {options} -f {container} -y"
        );
        let messages = tempfile::tempfile()?;
        let mut command = ffmpeg();
        command.args(arguments.split_whitespace()).arg(file.draft_path());
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(messages.try_clone()?);
        Ok(Self { ffmpeg: command.spawn()?, messages, file })
    }

    /// Adds a frame. Each pixel has a byte each of red, green and blue, and one that is ignored.
    pub fn add(&mut self, pixels: &[u8]) -> io::Result<()> {
        let pipe = self.ffmpeg.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        pipe.write_all(pixels).or_else(|error| self.wait().and(Err(error)))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.wait()?;
        self.file.commit()
    }

    /// Closes the pipe, and waits for ffmpeg to end. If it failed, the error has its first message.
    fn wait(&mut self) -> io::Result<()> {
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut printed = Vec::new();
        self.messages.rewind()?;
        (&self.messages).take(1000).read_to_end(&mut printed)?;
        let reason = String::from_utf8_lossy(&printed).lines().next().map(str::to_owned);
        Err(io::Error::other(format!("ffmpeg failed: {}", reason.unwrap_or(status.to_string()))))
    }
}

impl Drop for VideoEncoder {
    fn drop(&mut self) {
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}

/// A command for ffmpeg that Ctrl+C does not reach, so that an interrupted run can still complete
/// its video.
fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        // With this flag, the process has a hidden console of its own.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// The name and the options of the best encoder for `container`.
fn find_encoder(container: &str) -> io::Result<(&'static str, &'static str)> {
    let listing = ffmpeg().args(["-hide_banner", "-encoders"]).output().map_err(|error| {
        let problem = match error.kind() {
            ErrorKind::NotFound => "is not on the path".to_owned(),
            _ => format!("cannot be started ({error})"),
        };
        let message = format!("video needs ffmpeg, which {problem}. Install it, as with `{HOW_TO_INSTALL}`, or make a .gif");
        io::Error::new(error.kind(), message)
    })?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    let suitable = Vec::from_iter(ENCODERS.iter().filter(|it| it.0 == container));
    let found = suitable.iter().find(|it| listing.split_whitespace().any(|word| word == it.1));
    found.map(|it| (it.1, it.2)).ok_or_else(|| {
        let names = Vec::from_iter(suitable.iter().map(|it| it.1)).join(" or ");
        io::Error::other(format!(
            "this ffmpeg cannot write .{container}. Install one that has {names}"
        ))
    })
}
