//! Reads the driver's input file and writes its output file.
//!
//! Invariant: an existing regular file is replaced whole by `commit`, or not touched at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::limits::MAX_FILE_SIZE;
use crate::support::buffer::Buffer;

/// The least that a thread of its own reads.
#[cfg(target_os = "linux")]
const LEAST_SHARE: usize = 2 << 20;

/// Reads a file, with up to `threads` threads.
pub(super) fn read_file(path: &Path, threads: usize) -> io::Result<Buffer> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    if let Some(bytes) = read_large(&file, size as usize, threads) {
        return Ok(bytes);
    }
    read_rest(&mut file, Vec::with_capacity(size as usize)).map(Buffer::Heap)
}

/// Reads a file of just this `size` into huge pages, since most of the time goes into mapping fresh
/// memory. After `None`, the file is to be read in the plain way, which also reports any error.
#[cfg(target_os = "linux")]
fn read_large(file: &File, size: usize, threads: usize) -> Option<Buffer> {
    use std::os::unix::fs::FileExt;

    let threads = Some(threads.min(size / LEAST_SHARE)).filter(|&threads| threads > 0)?;
    let mut bytes = memmap2::MmapMut::map_anon(size).ok()?;
    // Small pages do as well, only more slowly.
    let _ = bytes.advise(memmap2::Advice::HugePage);
    let share = size.div_ceil(threads);
    let shares = (0..).step_by(share).zip(bytes.chunks_mut(share));
    crate::support::threads::try_all(shares, threads, |queue| {
        queue.serve(|(at, share)| file.read_exact_at(share, at));
    })
    .ok()?;
    let has_ended = file.read_at(&mut [0], size as u64).ok()? == 0;
    has_ended.then(|| Buffer::Mapped(bytes.into()))
}

#[cfg(not(target_os = "linux"))]
fn read_large(_: &File, _: usize, _: usize) -> Option<Buffer> {
    None
}

/// Standard output, without the buffer that searches all that is written for line breaks.
pub(super) fn standard_output() -> Box<dyn Write + Send> {
    #[cfg(unix)]
    if io::stdout().flush().is_ok()
        && let Ok(copy) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()
    {
        return Box::new(File::from(copy));
    }
    Box::new(io::stdout())
}

/// Adds all that `input` has left to `bytes`.
pub(super) fn read_rest(input: impl Read, mut bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    input
        .take((MAX_FILE_SIZE - bytes.len()) as u64 + 1)
        .read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_size(size: u64) -> io::Result<()> {
    if size > MAX_FILE_SIZE as u64 {
        return Err(io::Error::other("it is larger than the limit of 4 GiB"));
    }
    Ok(())
}

/// The destination of `-o`.
pub(super) struct OutputFile {
    pub(super) file: File,
    /// The temporary name of `file`, and its final one. A device or a pipe is written directly.
    renaming: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let permissions = match File::options().write(true).open(path) {
            Ok(file) if !file.metadata()?.is_file() => {
                return Ok(Self {
                    file,
                    renaming: None,
                });
            }
            Ok(file) => Some(file.metadata()?.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = follow_links(path);
        let folder = target.parent().unwrap_or(&target);
        let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let (file, temporary) = temporary.into_parts();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        Ok(Self {
            file,
            renaming: Some((temporary, target)),
        })
    }

    /// Gives the output its final name.
    pub(super) fn commit(self) -> io::Result<()> {
        drop(self.file);
        match self.renaming {
            Some((temporary, target)) => Ok(temporary.persist(target)?),
            None => Ok(()),
        }
    }
}

/// The file that `path` leads to, which need not exist. Opening it has ruled out a loop of links.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while let Ok(link) = fs::read_link(&path) {
        path.pop();
        path.push(link);
    }
    path
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Write;

    use super::{LEAST_SHARE, read_file};

    #[test]
    fn shares_of_a_file_are_joined_in_order() {
        let pattern = Vec::from_iter(0..251);
        let bytes = pattern.repeat(3 * LEAST_SHARE / 251 + 1);
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&bytes).unwrap();
        for threads in [1, 2, 3, 8] {
            assert!(*read_file(file.path(), threads).unwrap() == bytes);
        }
    }
}
