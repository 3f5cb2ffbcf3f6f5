//! Weighs and prices the piece in a task of its own, so that neither the window nor the next change waits for it.

use super::messages::{Estimated, Report, Reporter};
use crate::host::Task;
use gemcube_operations::{Settings, Subject, files::Watch, live::Estimate};
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Estimator {
    /// What was last asked for. A task that finds it replaced does nothing.
    wanted: Option<Arc<(Arc<Subject>, Settings)>>,
    prices: Option<Watch>,
}

impl Estimator {
    /// Starts an estimate, unless the piece and the price list are as they were.
    pub fn follow(&mut self, subject: &Arc<Subject>, settings: &Settings, reporter: &Reporter) {
        static TURN: Mutex<()> = Mutex::new(());
        let basis = Estimate::basis(settings);
        let is_same = self.wanted.as_deref().is_some_and(|last| Arc::ptr_eq(&last.0, subject) && last.1 == basis);
        if is_same && !self.prices.as_mut().is_some_and(Watch::has_changed) {
            return;
        }
        self.prices = basis.sale.prices.as_ref().map(Watch::new);
        let (wanted, reporter) =
            (Arc::downgrade(self.wanted.insert(Arc::new((subject.clone(), basis)))), reporter.clone());
        Task::spawn(async move || {
            let _turn = TURN.lock();
            let Some((subject, basis)) = wanted.upgrade().as_deref().cloned() else { return };
            let estimate = Estimate::of(&subject, &basis);
            if wanted.upgrade().is_some() {
                reporter.send(Report::Estimated(Estimated { input: subject.input().into(), basis, estimate }.into()));
            }
        });
    }
}
