use anyhow::{Context, Result};
use gemcube_operations::{Render, Server, job_thread};
use std::{
    io::{self, BufRead, Read, Write},
    num::NonZero,
    sync::{Mutex, PoisonError},
};

/// Stay warm, and do the jobs that come as lines of JSON on standard input
///
/// Each job gets one line on standard output. It opens no port, and ends when its input does. A job looks like this:
///
/// {"id": 1, "job": "render", "input": "ring.glb", "output": "ring.png", "settings": {"gem": "ruby"}}
#[derive(clap::Args)]
pub struct Args {
    /// How many jobs are done at once. With more than one, answers may come in another order. By default half the cores, up to 8
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<u8>>,
}

/// The next line that is not blank, and its number. A line is cut just past the limit, so that it is refused.
fn next_line(count: &Mutex<usize>) -> io::Result<Option<(Vec<u8>, usize)>> {
    let (mut count, mut input) = (count.lock().unwrap_or_else(PoisonError::into_inner), io::stdin().lock());
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(Server::MAX_LINE as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() > Server::MAX_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        *count += 1;
        if !line.trim_ascii().is_empty() {
            return Ok(Some((line, *count)));
        }
    }
}

impl Args {
    pub fn run(self, adapter: Option<String>) -> Result<()> {
        let (server, count) = (Server::on_adapter(adapter), Mutex::new(0));
        let work = || {
            while let Some((line, number)) = next_line(&count).context("cannot read standard input")? {
                let answer = server.answer(&line, number) + "\n";
                io::stdout().lock().write_all(answer.as_bytes()).context("cannot write to standard output")?;
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let start = |_| job_thread().spawn_scoped(scope, work);
            let at_once = self.jobs.map_or_else(Render::usual_jobs, |jobs| jobs.get().into());
            let workers = (0..at_once).map(start).collect::<io::Result<Vec<_>>>()?;
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}
