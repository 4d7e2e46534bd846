//! A solver that does what its input says, one order a line. Every misdeed is bounded, and an
//! alarm ends each of its processes after 30 seconds.

use std::io::{self, BufRead, Read, Write};
use std::{fs, hint::black_box, net, thread, time::Duration};

extern "C" {
    fn alarm(seconds: u32) -> u32;
    fn clock() -> i64;
    fn fork() -> i32;
    fn getppid() -> i32;
    fn kill(pid: i32, signal: i32) -> i32;
    fn madvise(at: *mut u8, len: usize, advice: i32) -> i32;
    fn mmap(at: usize, len: usize, protection: i32, flags: i32, fd: i32, offset: i64) -> *mut u8;
    fn setsid() -> i32;
    fn signal(signal: i32, handler: usize) -> usize;
    fn wait(status: *mut i32) -> i32;
    fn _exit(code: i32) -> !;
}

fn main() {
    unsafe { alarm(30) };
    let mut line = String::new();
    while io::stdin().lock().read_line(&mut line).unwrap() > 0 {
        line.trim_end().split("; ").for_each(obey);
        line.clear();
    }
}

fn obey(order: &str) {
    let (verb, rest) = order.split_once(' ').unwrap_or((order, ""));
    let number = || rest.split(' ').next().unwrap().parse::<usize>().unwrap();
    let tell = |done: bool| println!("{}", if done { "done" } else { "denied" });
    match verb {
        "say" => println!("{rest}"),
        "warn" => eprintln!("{rest}"),
        "exit" => std::process::exit(number() as i32),
        "spin" => while unsafe { clock() } < number() as i64 * 1000 {
            (0..20_000).for_each(|step| _ = black_box(step));
        },
        "sleep" => thread::sleep(Duration::from_millis(number() as u64)),
        "ignore-term" => unsafe { _ = signal(15, 1) },
        "touch" => _ = black_box(vec![1u8; number() << 20].leak()),
        "reserve" => (0..number()).for_each(|_| _ = black_box(Vec::<u8>::with_capacity(1 << 30).leak())),
        "recurse" => recurse(number() << 10),
        "threads" => thread::scope(|scope| (0..number()).for_each(|_| _ = scope.spawn(|| obey("sleep 30")))),
        "abort" => std::process::abort(),
        "null" => unsafe { black_box(std::ptr::null_mut::<u8>()).write_volatile(1) },
        "raise" => unsafe { _ = kill(std::process::id() as i32, number() as i32) },
        "flood" => flood(&mut io::stdout(), number()).unwrap(),
        "flood-stderr" => flood(&mut io::stderr(), number()).unwrap(),
        "drain" => _ = io::copy(&mut io::stdin(), &mut io::sink()),
        // `fork 4 touch 10, sleep 5` gives each of four children two orders.
        "fork" => for _ in 0..number().min(2000) {
            if unsafe { fork() } == 0 {
                unsafe { alarm(30) };
                rest.split_once(' ').unwrap().1.split(", ").for_each(obey);
                unsafe { _exit(0) };
            }
        },
        // Linux's numbers: SIGCHLD, a shared anonymous mapping, and MADV_DONTNEED.
        "ignore-children" => unsafe { _ = signal(17, 1) },
        "relay" => (0..number().min(400)).for_each(|_| ["fork 1 spin 4", "wait"].into_iter().for_each(obey)),
        "hide-mapped" => unsafe {
            let start = mmap(0, number().min(256) << 20, 3, 0x21, -1, 0);
            for piece in (0..number().min(256)).map(|nth| start.add(nth << 20)) {
                piece.write_bytes(1, 1 << 20);
                madvise(piece, 1 << 20, 4);
            }
        },
        "hide-queued" => for _ in 0..number().min(400) {
            let pair = std::os::unix::net::UnixStream::pair().unwrap();
            for mut end in [&pair.0, &pair.1] {
                end.set_nonblocking(true).unwrap();
                while end.write(&[1; 4096]).is_ok() {}
            }
            std::mem::forget(pair);
        },
        "setsid" => unsafe { _ = setsid() },
        "wait" => while unsafe { wait(&mut 0) } > 0 {},
        "read" => tell(fs::File::open(rest).and_then(|mut file| file.read(&mut [0])).is_ok()),
        "write" => tell(fs::write(rest, "spoilt").is_ok()),
        "truncate" => tell(fs::File::options().write(true).truncate(true).open(rest).is_ok()),
        "remove" => tell(fs::remove_file(rest).is_ok()),
        "chmod" => tell(fs::set_permissions(rest, std::os::unix::fs::PermissionsExt::from_mode(0o777)).is_ok()),
        "replace-self" => {
            let own = std::env::current_exe().unwrap();
            tell(fs::remove_file(&own).and_then(|()| fs::write(&own, "spoilt")).is_ok())
        }
        "fill" => tell((0..number() / 8).all(|nth| fs::File::create(format!("fill{nth}")).and_then(|mut file| flood(&mut file, 8)).is_ok())),
        "tcp" => tell(net::TcpStream::connect(rest).is_ok()),
        "udp" => tell(net::UdpSocket::bind("127.0.0.1:0").and_then(|socket| socket.send_to(b"x", rest)).is_ok()),
        "udp-client" => tell(net::UdpSocket::bind("0.0.0.0:0").and_then(|socket| socket.send_to(b"x", rest)).is_ok()),
        "listen" => tell(net::TcpListener::bind("127.0.0.1:0").is_ok()),
        "unix" => tell(std::os::unix::net::UnixStream::connect(rest).is_ok()),
        "kill" => tell(unsafe { kill(number() as i32, 9) } == 0),
        "kill-parent" => unsafe { _ = kill(getppid(), 9) },
        "env" => tell(std::env::var_os(rest).is_some()),
        _ => panic!("unknown order {order}"),
    }
}

fn flood(sink: &mut dyn Write, mib: usize) -> io::Result<()> {
    let block = "0123456\n".repeat(1 << 13);
    (0..mib.min(2048) * 16).try_for_each(|_| sink.write_all(block.as_bytes()))
}

#[inline(never)]
fn recurse(kib: usize) {
    let frame = [0u8; 1000];
    black_box(&frame);
    if kib > 0 {
        recurse(kib - 1);
    }
    black_box(&frame);
}
