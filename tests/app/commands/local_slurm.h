#pragma once

#include "core/io/files.h"
#include "tests/support/program.h"

#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>
#include <QUuid>

#include <arpa/inet.h>
#include <netdb.h>
#include <unistd.h>
#ifdef __linux__
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#endif

#include <array>
#include <csignal>
#include <cstring>

namespace accelscope::testing {

/// A cluster of one node with two CPUs, with a key and folders of its own, that listens on loopback only. It points
/// this process's environment at itself, so that no command of a test can reach a real cluster.
class LocalSlurm {
public:
    LocalSlurm() = default;
    LocalSlurm(const LocalSlurm&) = delete;
    LocalSlurm& operator=(const LocalSlurm&) = delete;

    ~LocalSlurm()
    {
        if (m_isUp) {
            static_cast<void>(call("scancel", {"--user=root"}));
            static_cast<void>(QTest::qWaitFor([&] { return queue().empty(); }, 10'000));
        }
        for (; !m_daemons.empty(); m_daemons.pop_back()) {
            m_daemons.back()->terminate();
            m_daemons.back()->waitForFinished(10'000); // the destructor kills one that is left
        }
    }

    /// Why this machine cannot have one, or empty. It may move this process to a network of its own.
    static QString obstacle()
    {
        for (const char* name : {"munged", "slurmctld", "slurmd", "sbatch"}) {
            if (programNamed(name).isEmpty()) {
                return QString("%1 is not installed: scripts/install-packages slurm").arg(name);
            }
        }
        if (geteuid() != 0) {
            return "Slurm's daemons need root";
        }
        return enterPrivateNetwork() || isHostnameLoopback()
                   ? ""
                   : "Slurm would listen on the hostname's address, which is not loopback, and a private network "
                     "namespace is not allowed";
    }

    /// False if it does not come up; logs() then says why.
    bool start()
    {
        for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
            if (name.startsWith("SLURM_") || name.startsWith("SBATCH_")) {
                qunsetenv(qPrintable(name));
            }
        }
        qputenv("SLURM_CONF", at("slurm.conf").toUtf8());
        writeFile(at("slurm.conf").toStdString(), settings().toStdString());
        // Nothing here uses control groups. Left to detect them, slurmd stops where there are none, as in a chroot.
        writeFile(at("cgroup.conf").toStdString(), "CgroupPlugin=cgroup/v1\n");
        writeFile(at("munge.key").toStdString(),
                  (QUuid::createUuid().toString() + QUuid::createUuid().toString()).toStdString());
        QFile::setPermissions(at("munge.key"), QFile::ReadOwner);

        launch("munged", {"--foreground", "--force", "--key-file=" + at("munge.key"), "--socket=" + at("munge.sock"),
                          "--pid-file=" + at("munge.pid"), "--seed-file=" + at("munge.seed")});
        if (!QTest::qWaitFor([&] { return QFile::exists(at("munge.sock")); }, 30'000)) {
            return false;
        }
        launch("slurmctld", {"-D"});
        launch("slurmd", {"-D", "-N", "localhost"});
        m_isUp = QTest::qWaitFor([&] { return call("sinfo", {"--noheader", "--format=%T"}).out == "idle\n"; }, 60'000);
        return m_isUp;
    }

    [[nodiscard]] Finished call(const QString& command, const QStringList& arguments) const
    {
        return runProgram(command, arguments, m_folder.path());
    }

    /// A line for each task that has not ended, as in "2 RUNNING".
    [[nodiscard]] std::string queue() const { return call("squeue", {"--noheader", "--array", "--format=%K %T"}).out; }

    [[nodiscard]] std::string logs() const
    {
        std::string all;
        for (const auto& daemon : m_daemons) {
            all += readFile(at(QFileInfo(daemon->program()).fileName() + ".log").toStdString());
        }
        return all;
    }

private:
    [[nodiscard]] QString at(const QString& name) const { return m_folder.filePath(name); }

    static QString programNamed(const QString& name)
    {
        const QString found = QStandardPaths::findExecutable(name);
        return found.isEmpty() ? QStandardPaths::findExecutable(name, {"/usr/sbin"}) : found;
    }

    static bool enterPrivateNetwork()
    {
#ifdef __linux__
        if (unshare(CLONE_NEWNET | CLONE_NEWUTS) != 0) {
            return false;
        }
        const int handle = socket(AF_INET, SOCK_DGRAM, 0);
        ifreq up{};
        std::strcpy(up.ifr_name, "lo");
        up.ifr_flags = IFF_UP;
        // The resolver gives no IPv4 address to a host that has only 127.0.0.1.
        ifreq alias{};
        std::strcpy(alias.ifr_name, "lo:1");
        const sockaddr_in second{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK + 1)}};
        std::memcpy(&alias.ifr_addr, &second, sizeof second);
        const bool isReady = ioctl(handle, SIOCSIFFLAGS, &up) == 0 && ioctl(handle, SIOCSIFADDR, &alias) == 0 &&
                             sethostname("localhost", std::strlen("localhost")) == 0;
        close(handle);
        return isReady;
#else
        return false;
#endif
    }

    static bool isHostnameLoopback()
    {
        std::array<char, 256> name{};
        gethostname(name.data(), name.size() - 1);
        const addrinfo wanted{.ai_family = AF_INET};
        addrinfo* found = nullptr;
        if (getaddrinfo(name.data(), nullptr, &wanted, &found) != 0) {
            return false;
        }
        bool isLoopback = true;
        for (const addrinfo* one = found; one != nullptr; one = one->ai_next) {
            isLoopback =
                isLoopback && ntohl(reinterpret_cast<const sockaddr_in*>(one->ai_addr)->sin_addr.s_addr) >> 24 == 127;
        }
        freeaddrinfo(found);
        return isLoopback;
    }

    static std::array<int, 2> freePorts()
    {
        std::array<int, 2> ports{};
        const std::array handles{socket(AF_INET, SOCK_STREAM, 0), socket(AF_INET, SOCK_STREAM, 0)};
        for (std::size_t index = 0; index < ports.size(); ++index) {
            sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
            socklen_t size = sizeof address;
            if (bind(handles[index], reinterpret_cast<sockaddr*>(&address), size) == 0 &&
                getsockname(handles[index], reinterpret_cast<sockaddr*>(&address), &size) == 0) {
                ports[index] = ntohs(address.sin_port);
            }
        }
        for (const int handle : handles) {
            close(handle);
        }
        return ports;
    }

    [[nodiscard]] QString settings() const
    {
        const std::array<int, 2> ports = freePorts();
        return QString(R"(ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=%2
SlurmdPort=%3
SlurmUser=root
AuthInfo=socket=%1/munge.sock
StateSaveLocation=%1/state
SlurmdSpoolDir=%1/spool
SlurmctldPidFile=%1/slurmctld.pid
SlurmdPidFile=%1/slurmd.pid
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=5
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
)")
            .arg(m_folder.path())
            .arg(ports[0])
            .arg(ports[1]);
    }

    void launch(const QString& name, const QStringList& arguments)
    {
        QProcess& daemon = *m_daemons.emplace_back(std::make_unique<QProcess>());
        daemon.setProcessChannelMode(QProcess::MergedChannels);
        daemon.setStandardOutputFile(at(name + ".log"));
        daemon.setWorkingDirectory(m_folder.path());
#ifdef __linux__
        daemon.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); }); // even if the test is killed
#endif
        daemon.start(programNamed(name), arguments);
        daemon.waitForStarted();
    }

    QTemporaryDir m_folder;
    std::vector<std::unique_ptr<QProcess>> m_daemons;
    bool m_isUp = false;
};

} // namespace accelscope::testing
