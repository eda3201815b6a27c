// Loaded through NODE_OPTIONS. It leaves THREAD.cpuprofile beside itself.
const fs = require("node:fs");
const path = require("node:path");
const { Session } = require("node:inspector");

const file = path.join(__dirname, `${path.basename(fs.readlinkSync("/proc/thread-self"))}.cpuprofile`);
const session = new Session();
session.connect();
session.post("Profiler.enable");
session.post("Profiler.start");

function save() {
  session.post("Profiler.stop", (error, result) => {
    if (error) return;
    fs.writeFileSync(`${file}.part`, JSON.stringify(result.profile));
    fs.renameSync(`${file}.part`, file);
  });
}
process.once("exit", save);
// That is how a server, or a test runner's worker, is told to end.
process.once("SIGTERM", () => {
  save();
  if (process.listenerCount("SIGTERM") === 0) process.kill(process.pid, "SIGTERM");
});

// A process that is timed until it is ready gets killed as soon as it says so.
const ready = process.env.BENCHPAIR_READY;
if (ready) {
  process.stdout.write = new Proxy(process.stdout.write, {
    apply(write, stream, words) {
      if (String(words[0]).includes(ready)) save();
      return Reflect.apply(write, stream, words);
    },
  });
}
