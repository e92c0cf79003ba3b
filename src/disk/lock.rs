use std::fs::File;
use std::io;

/// Waits for the lock that `take` asks for: [`File::lock`] or [`File::lock_shared`].
pub(crate) fn lock(file: &File, take: fn(&File) -> io::Result<()>) -> io::Result<()> {
    loop {
        match take(file) {
            Ok(()) => return Ok(()),
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => {
                let message = format!("its file system cannot lock files ({cause}); put it on one that can");
                return Err(io::Error::new(cause.kind(), message));
            }
        }
    }
}
