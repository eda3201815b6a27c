#include "runner/process/confinement.hpp"

#include "test/unit/support.hpp"

namespace benchpair::test {
namespace {

std::optional<double> quota_with(const std::map<std::string, std::string>& files) {
  const TemporaryFolder root;
  for (const auto& [name, text] : files) write_file(root.path() / name, text);
  return process::cpu_quota(root.path());
}

TEST(CpuQuota, IsTheLeastOnTheWayToTheTop) {
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/pod/job\n"},
                        {"sys/fs/cgroup/pod/job/cpu.max", "max 100000\n"},
                        {"sys/fs/cgroup/pod/cpu.max", "50000 100000\n"},
                        {"sys/fs/cgroup/cpu.max", "200000 100000\n"}}),
            0.5);
}

TEST(CpuQuota, IsReadInTheFirstVersionOfCgroupsToo) {
  const auto with_quota = [](const char* quota) {
    return quota_with({{"proc/self/cgroup", "5:memory:/a\n4:cpu,cpuacct:/not/visible\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", quota},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  };
  EXPECT_EQ(with_quota("25000\n"), 0.25);
  EXPECT_EQ(with_quota("-1\n"), std::nullopt);
  EXPECT_EQ(quota_with({}), std::nullopt);
}

}  // namespace
}  // namespace benchpair::test
