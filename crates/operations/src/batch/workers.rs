//! Runs several jobs at once, and reports their outcomes in order.

use std::{
    collections::HashMap,
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
};

/// A thread to run jobs on. It has as much stack as a main thread, for files that nest deeply.
pub fn job_thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(8 << 20)
}

/// Does `work` for each number below `count`. `report` gets the outcomes in order.
pub fn in_order<T: Send>(
    count: usize,
    workers: usize,
    work: impl Fn(usize) -> T + Sync,
    report: impl FnOnce(&mut dyn Iterator<Item = T>),
) -> std::io::Result<()> {
    if workers.min(count) <= 1 {
        report(&mut (0..count).map(work));
        return Ok(());
    }
    let (next, (sender, finished)) = (AtomicUsize::new(0), mpsc::channel());
    std::thread::scope(|scope| {
        for sender in vec![sender; workers.min(count)] {
            let (next, work) = (&next, &work);
            job_thread().spawn_scoped(scope, move || {
                let numbers =
                    std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&number| number < count);
                numbers.for_each(|number| _ = sender.send((number, work(number))));
            })?;
        }
        let mut early = HashMap::new();
        report(&mut (0..count).map_while(|number| {
            while !early.contains_key(&number) {
                early.extend([finished.recv().ok()?]);
            }
            early.remove(&number)
        }));
        Ok(())
    })
}
