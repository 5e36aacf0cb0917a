/* The system calls that a program may make with any arguments. seccomp.c has those whose arguments
 * are checked; every other call, present or future, fails. */
#include <sys/syscall.h>

static const short FREE_CALLS[] = {
    /* descriptors */
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2, SYS_eventfd2,
    SYS_sendfile, SYS_copy_file_range, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_signalfd4,
    /* the two ends of a socketpair */
    SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername, SYS_getsockopt,
    /* files: the view or Landlock decides which */
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_umask, SYS_fadvise64,
    /* memory */
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_membarrier,
    /* itself */
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_restart_syscall, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min,
    SYS_getcpu, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getrlimit, SYS_setrlimit,
    SYS_getrusage, SYS_getpriority, SYS_uname, SYS_sysinfo, SYS_getrandom,
    /* glibc's posix_spawn calls these; with no capability they can change nothing */
    SYS_setresuid, SYS_setresgid,
    /* signals and time */
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep,
    SYS_nanosleep, SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
#ifdef __x86_64__ /* the older spellings of the same */
    SYS_dup2, SYS_pipe, SYS_eventfd, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_stat,
    SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename,
    SYS_link, SYS_symlink, SYS_creat, SYS_arch_prctl, SYS_getpgrp, SYS_pause, SYS_alarm, SYS_time,
#endif
};

/* These fail with EPERM, since libraries take ENOSYS here for a broken system. */
static const short FORBIDDEN_CALLS[] = {
    SYS_setsid, SYS_setpgid, SYS_fchown, SYS_fchownat, SYS_ptrace, SYS_unshare, SYS_setpriority,
#ifdef __x86_64__
    SYS_chown,
#endif
};

/* These do nothing, and report success: .NET and Mono start no thread if they fail. */
static const short IGNORED_CALLS[] = {SYS_sched_setaffinity, SYS_sched_setscheduler};

/* These fail as on a file system that lacks the feature, which libraries expect. */
static const short UNSUPPORTED_CALLS[] = {
    SYS_fallocate, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr,
    SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
};

/* Ways to share data with other processes. They fail at the gate, so that a message can say so. */
static const short SHARING_CALLS[] = {
    SYS_mknodat, SYS_shmget, SYS_semget, SYS_msgget, SYS_mq_open, SYS_memfd_create,
#ifdef __x86_64__
    SYS_mknod,
#endif
};

/* Changes of modes and times, which only a read-only view or files.c keeps to the scratch folder. */
static const short METADATA_CALLS[] = {
    SYS_fchmod, SYS_fchmodat, SYS_utimensat,
#ifdef __x86_64__
    SYS_chmod,
#endif
};

/* The free calls that ask about a path. They go to files.c where it redirects paths. */
static const short LOOKUP_CALLS[] = {
    SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_readlinkat,
#ifdef __x86_64__
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink,
#endif
};

/* Those that change or enter a folder. They go there in both tiers, so that a refusal can be named. */
static const short FOLDER_CALLS[] = {
    SYS_mkdirat, SYS_unlinkat, SYS_linkat, SYS_symlinkat, SYS_renameat, SYS_renameat2, SYS_chdir,
#ifdef __x86_64__
    SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_link, SYS_symlink, SYS_rename,
#endif
};

/* Those after which a signal comes. In an exercise they go to trace.c. */
static const short TIMER_CALLS[] = {
    SYS_setitimer, SYS_timer_settime,
#ifdef __x86_64__
    SYS_alarm,
#endif
};

/* The rest of those that seccomp.c may send to the gate. */
static const short OTHER_GATED_CALLS[] = {
    SYS_clone, SYS_mmap, SYS_socket, SYS_socketpair, SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo, SYS_rt_sigaction, SYS_nanosleep, SYS_clock_nanosleep, SYS_openat, SYS_truncate,
    SYS_prlimit64,
#ifdef __x86_64__
    SYS_fork, SYS_vfork, SYS_open, SYS_creat,
#endif
};
