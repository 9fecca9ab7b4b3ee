#include "base/files.h"

#include "base/mem.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_join(const char *folder, const char *name) {
    struct text path = {0};
    text_add(&path, folder);
    text_join(&path, text_ends_with(folder, "/") ? "" : "/", name);
    return text_take(&path);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? mem_strndup(path, slash == path ? 1 : (size_t)(slash - path))
                 : mem_strndup(".", 1);
}

char *path_absolute(const char *path) {
    char *result = path[0] == '/' ? mem_strndup("/", 1) : getcwd(NULL, 0);
    while (result && *path) {
        size_t length = strcspn(path, "/");
        char *part = mem_strndup(path, length);
        if (length && !text_equal(part, ".")) {
            char *longer = path_join(result, part);
            free(result);
            result = longer;
        }
        if (text_equal(part, "..")) {
            char *resolved = realpath(result, NULL);
            free(result);
            result = resolved;
        }
        free(part);
        path += length + (path[length] == '/');
    }
    return result;
}

const char *path_below(const char *path, const char *folder) {
    size_t length = text_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

bool files_are_same(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool files_make_folders(const char *path, struct error *error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        return S_ISDIR(status.st_mode) || FAIL(error, "%s is not a folder", path);
    }
    char *parent = path_folder(path);
    bool ok = text_equal(parent, path) || files_make_folders(parent, error);
    free(parent);
    return ok && (mkdir(path, 0777) == 0 || errno == EEXIST ||
                  FAIL(error, "can't make %s: %s", path, strerror(errno)));
}

bool output_open(struct output *output, const char *path, struct error *error) {
    *output = (struct output){.stream = stdout};
    if (!path || text_equal(path, "-")) {
        return true;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool in_place = exists && (!S_ISREG(status.st_mode) || text_starts_with(path, "/dev/"));
    char *target = exists && !in_place ? realpath(path, NULL) : NULL; /* a link stays a link */
    output->path = target ? target : mem_strndup(path, strlen(path));
    if (!in_place) {
        char *folder = path_folder(output->path);
        output->temporary =
            text_format("%s/.%.200s.%ld.tmp", folder, path_name(output->path), (long)getpid());
        free(folder);
    }
    output->stream = fopen(in_place ? path : output->temporary, "we");
    if (!output->stream ||
        (exists && !in_place && fchmod(fileno(output->stream), status.st_mode & 0777) != 0)) {
        error_set(error, 0, "can't write %s: %s", path, strerror(errno));
        output_discard(output);
        return false;
    }
    return true;
}

bool output_commit(struct output *output, struct error *error) {
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream) &&
              (!output->temporary || fsync(fileno(output->stream)) == 0);
    if (ok && output->path) {
        ok = fclose(output->stream) == 0 &&
             (!output->temporary || rename(output->temporary, output->path) == 0);
        output->stream = NULL;
    }
    if (ok) {
        free(output->temporary);
        output->temporary = NULL;
    } else {
        error_set(error, 0, "can't write %s: %s", output->path ? output->path : "the output",
                  strerror(errno));
    }
    output_discard(output);
    return ok;
}

void output_discard(struct output *output) {
    if (output->stream && output->path) {
        (void)fclose(output->stream);
    }
    if (output->temporary) {
        (void)unlink(output->temporary);
    }
    free(output->temporary);
    free(output->path);
    *output = (struct output){0};
}

bool output_write(const char *path, const char *content, size_t length, struct error *error) {
    struct output output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    (void)fwrite(content, 1, length, output.stream); /* output_commit() sees a failure */
    return output_commit(&output, error);
}
