/* Preloaded into benchdb, it makes one thing go wrong:
 *   FAULT_KIND   alloc, read or write: that call fails. sqlite_alloc: an allocation by SQLite
 * fails, which alloc leaves out. kill: SIGKILL in place of a write FAULT_AT     which such call,
 * from 1 It says "FAULT" on standard error when it has struck, so a test knows when N is past the
 * last. */
#include <errno.h>
#include <link.h>
#include <mimalloc.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *wanted_kind;
static long calls_left;
static uintptr_t sqlite_start;
static uintptr_t sqlite_size;

static int find_sqlite(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    (void)context;
    for (size_t i = 0; strstr(library->dlpi_name, "libsqlite3") && i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_flags & PF_X) {
            sqlite_start = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
            sqlite_size = library->dlpi_phdr[i].p_memsz;
        }
    }
    return sqlite_size > 0;
}

__attribute__((constructor)) static void arm(void) {
    dl_iterate_phdr(find_sqlite, NULL);
    const char *at = getenv("FAULT_AT");
    calls_left = at ? strtol(at, NULL, 10) : 0;
    wanted_kind = getenv("FAULT_KIND");
}

static bool strikes(const char *kind, int cause) {
    if (!wanted_kind || strcmp(kind, wanted_kind) != 0 || --calls_left != 0) {
        return false;
    }
    syscall(SYS_write, STDERR_FILENO, "FAULT\n", 6);
    errno = cause;
    return true;
}

static bool allocation_fails(const void *caller) {
    return strikes((uintptr_t)caller - sqlite_start < sqlite_size ? "sqlite_alloc" : "alloc",
                   ENOMEM);
}

static bool write_fails(void) {
    if (strikes("kill", 0)) {
        raise(SIGKILL);
    }
    return strikes("write", ENOSPC);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
void *malloc(size_t size) {
    return allocation_fails(__builtin_return_address(0)) ? NULL : mi_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return allocation_fails(__builtin_return_address(0)) ? NULL : mi_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    return allocation_fails(__builtin_return_address(0)) ? NULL : mi_realloc(block, size);
}

void *reallocarray(void *block, size_t count, size_t size) {
    return allocation_fails(__builtin_return_address(0)) ? NULL
                                                         : mi_reallocarray(block, count, size);
}

char *strdup(const char *string) {
    return allocation_fails(__builtin_return_address(0)) ? NULL : mi_strdup(string);
}

char *strndup(const char *string, size_t length) {
    return allocation_fails(__builtin_return_address(0)) ? NULL : mi_strndup(string, length);
}

ssize_t read(int fd, void *bytes, size_t count) {
    return strikes("read", EIO) ? -1 : syscall(SYS_read, fd, bytes, count);
}

ssize_t pread64(int fd, void *bytes, size_t count, off64_t offset) {
    return strikes("read", EIO) ? -1 : syscall(SYS_pread64, fd, bytes, count, offset);
}

ssize_t pwrite64(int fd, const void *bytes, size_t count, off64_t offset) {
    return write_fails() ? -1 : syscall(SYS_pwrite64, fd, bytes, count, offset);
}

/* The test doesn't cut the power, so a sync that succeeds needn't wait for the disk. */
int fdatasync(int fd) {
    (void)fd;
    return write_fails() ? -1 : 0;
}

int fsync(int fd) {
    return fdatasync(fd);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
