//! Starting the threads that help with one call.

use std::hint::black_box;
use std::sync::{Barrier, RwLock};
use std::thread::{self, Scope};

/// Set explicitly, because the default is read from the environment, which Python may be changing.
const STACK_BYTES: usize = 2 << 20;
/// A thread's stack, the 64 MiB that glibc reserves for its heap, and a margin.
const ROOM_TO_START: usize = 96 << 20;

/// Not generic, so that the code for threads is compiled once rather than for each kernel.
type Help<'h> = &'h (dyn Fn() + Sync);

/// Runs `help` on up to `count` new threads, and `own` on this one. It makes do with fewer threads
/// if the system refuses some.
pub(super) fn run_beside(count: usize, help: Help, own: &dyn Fn()) {
    if count == 0 {
        own();
    } else if address_space_is_limited() {
        run_with_care(count, help, own);
    } else {
        thread::scope(|scope| {
            for _ in 0..count {
                if !spawn(scope, help) {
                    break;
                }
            }
            own();
        });
    }
}

/// For a process with a memory limit. A thread that runs out of memory while it starts aborts the
/// process, so threads are started one at a time, each after checking that there is room, and none
/// works until all have started.
fn run_with_care(count: usize, help: Help, own: &dyn Fn()) {
    let (started, gate) = (Barrier::new(2), RwLock::new(()));
    let wait_and_help = || {
        started.wait();
        drop(gate.read());
        help();
    };
    thread::scope(|scope| {
        let closed = gate.write();
        for _ in 0..count {
            if !(has_room_to_start() && spawn(scope, &wait_and_help)) {
                break;
            }
            started.wait();
        }
        drop(closed);
        own();
    });
}

fn spawn<'scope>(scope: &'scope Scope<'scope, '_>, work: Help<'scope>) -> bool {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).is_ok()
}

fn has_room_to_start() -> bool {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(ROOM_TO_START);
    // An allocation that nothing reads would be optimised away.
    black_box(&probe);
    reserved.is_ok()
}

#[cfg(target_os = "linux")]
fn address_space_is_limited() -> bool {
    use rustix::process::{Resource, getrlimit};

    [Resource::As, Resource::Data].into_iter().any(|limit| getrlimit(limit).current.is_some())
}

#[cfg(not(target_os = "linux"))]
fn address_space_is_limited() -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_started_with_care_all_work_at_once() {
        let (meeting, leaders) = (Barrier::new(4), std::sync::Mutex::new(0));
        let meet = || {
            let leads = meeting.wait().is_leader();
            *leaders.lock().unwrap() += u8::from(leads);
        };
        run_with_care(3, &meet, &meet);
        assert_eq!(leaders.into_inner().unwrap(), 1);
    }
}
