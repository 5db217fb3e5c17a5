//! Reads the driver's input file and writes its output file.
//!
//! Invariant: an existing regular file is replaced whole by `commit`, or not touched at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::limits::MAX_FILE_SIZE;

/// The least that a thread of its own reads. Most of the time goes into mapping fresh memory.
const LEAST_SHARE: usize = 4 << 20;

/// Reads a file, with up to `threads` threads.
pub(super) fn read_file(path: &Path, threads: usize) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    let bytes = match threads.min(size as usize / LEAST_SHARE) {
        #[cfg(unix)]
        threads @ 2.. => read_start(&mut file, size as usize, threads)?,
        _ => Vec::with_capacity(size as usize),
    };
    read_rest(&mut file, bytes)
}

/// Reads the first `size` bytes in equal shares, and moves past them.
#[cfg(unix)]
fn read_start(file: &mut File, size: usize, threads: usize) -> io::Result<Vec<u8>> {
    use std::io::{Seek, SeekFrom};
    use std::os::unix::fs::FileExt;

    let (mut bytes, share, shared) = (vec![0; size], size.div_ceil(threads), &*file);
    let shares = (0..).step_by(share).zip(bytes.chunks_mut(share));
    crate::support::threads::try_all(shares, threads, |queue| {
        queue.serve(|(at, share)| shared.read_exact_at(share, at));
    })?;
    file.seek(SeekFrom::Start(size as u64))?;
    Ok(bytes)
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

#[cfg(test)]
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
            assert!(read_file(file.path(), threads).unwrap() == bytes);
        }
    }
}
