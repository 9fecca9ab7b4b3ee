#include "collect/programs/file_clock.h"

#include "base/files.h"
#include "base/mem.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool file_clock_now(const char *folder, struct timespec *mark, struct error *error) {
    char *path = path_join(folder, "mark");
    struct output output = {0};
    struct stat status = {0};
    bool ok = files_make_folders(folder, error) && output_open(&output, path, error) &&
              (fstat(fileno(output.stream), &status) == 0 ||
               FAIL(error, "can't write in %s: %s", folder, strerror(errno)));
    output_discard(&output);
    free(path);
    *mark = status.st_ctim;
    return ok;
}

bool file_clock_written_since(const char *path, struct timespec mark) {
    struct stat status;
    return stat(path, &status) == 0 &&
           (status.st_ctim.tv_sec != mark.tv_sec ? status.st_ctim.tv_sec > mark.tv_sec
                                                 : status.st_ctim.tv_nsec >= mark.tv_nsec);
}
