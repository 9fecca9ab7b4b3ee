/* Which sidecars apply to the results in a folder. */
#include "base/files.h"
#include "base/mem.h"
#include "ingest/folders.h"
#include "ingest/names.h"

#include <search.h>
#include <string.h>

/* How far above its results a sweep's deployment_config.json, or a job's folder, may lie. */
enum { LEVELS_ABOVE = 3 };

typedef bool sidecar_reader(const char *path, struct sidecar *sidecar, struct error *error);

bool name_is_sidecar(const char *name) {
    return name_server_log_prefix(name) >= 0 || name_is(name, "environment.json") ||
           name_is(name, "deployment_config.json") || name_is(name, "benchdb.yaml");
}

void sidecar_file_load(struct sidecar_file *file) {
    pthread_mutex_lock(&file->lock);
    struct error error = {0};
    if (!file->loaded && !file->read(file->path, &file->content, &error)) {
        file->fault = mem_zeroed(1, sizeof error);
        *file->fault = error;
    }
    file->loaded = true;
    pthread_mutex_unlock(&file->lock);
}

static struct sidecar_file *sidecar_at(struct folders *folders, char *path, int64_t stamp,
                                       sidecar_reader *read) {
    struct sidecar_file **known = tfind(&path, &folders->sidecars_by_path, compare_by_path);
    if (known) {
        free(path);
        return *known;
    }
    struct sidecar_file *file = mem_zeroed(1, sizeof *file);
    *file = (struct sidecar_file){
        .path = path, .stamp = stamp, .read = read, .lock = PTHREAD_MUTEX_INITIALIZER};
    mem_check(tsearch(file, &folders->sidecars_by_path, compare_by_path));
    return file;
}

/* Folders above the named ones may be huge, so they are asked for the one name and never listed. */
static struct sidecar_file *find(struct folders *folders, const struct folder *folder,
                                 const char *name, sidecar_reader *read) {
    static const char *const packings[] = {"", ".gz", ".zst"};
    for (size_t i = 0; i < COUNT(packings); i++) {
        char *path = text_format("%s/%s%s", folder->parent ? folder->path : "", name, packings[i]);
        struct stat status;
        if (folder_may_have(folder, name) && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            return sidecar_at(folders, path, stamp_of(&status), read);
        }
        free(path);
    }
    return NULL;
}

static bool add(struct folder *folder, struct sidecar_file *file) {
    if (file) {
        *LIST_PUSH(&folder->sidecars) = file;
    }
    return file != NULL;
}

/* The resolved config_<variant>.yaml, if there is just one; else the recipe as it was submitted. */
static struct sidecar_file *find_recipe(struct folders *folders, struct folder *job) {
    folder_list(job);
    const char *resolved = NULL;
    size_t count = 0;
    for (size_t i = 0; i < job->entries.count; i++) {
        const char *name = job->entries.items[i].name;
        if (text_starts_with(name, "config_") && text_ends_with(name, ".yaml")) {
            resolved = name;
            count++;
        }
    }
    struct sidecar_file *recipe =
        find(folders, job, count == 1 ? resolved : "config.yaml", sidecar_read_recipe);
    return recipe ? recipe : find(folders, job, "recipe.lock.yaml", sidecar_read_recipe);
}

/* An srt-slurm job keeps its results below logs/, and its own file is named for the job. */
static void add_job(struct folders *folders, struct folder *folder) {
    const struct folder *below = NULL;
    struct folder *job = folder;
    for (int level = 0; job && level <= LEVELS_ABOVE; level++, below = job, job = job->parent) {
        const char *name = path_name(job->path);
        size_t digits = strspn(name, "0123456789");
        bool has_logs = below && text_equal(path_name(below->path), "logs");
        if (below && (digits || has_logs)) {
            char *own = text_format("%.*s.json", (int)(digits ? digits : strlen(name)), name);
            bool found = add(folder, find(folders, job, own, sidecar_read_job));
            free(own);
            if (found || (has_logs && text_starts_with(path_name(folder->path), "sa-bench")) ||
                (has_logs && digits)) {
                add(folder, find_recipe(folders, job));
                return;
            }
        }
    }
}

/* out-<profile>/environment.json lies beside runs/, or inside a results/ that stands for runs/. */
static void add_environment(struct folders *folders, struct folder *folder) {
    const struct folder *profile = folder->parent ? folder->parent->parent : NULL;
    const struct folder *root = profile ? profile->parent : NULL;
    if (add(folder, find(folders, folder, "environment.json", sidecar_read_environment)) || !root ||
        !root->parent || !name_is_layout_root(path_name(root->path), path_name(profile->path))) {
        return;
    }
    char *name = text_format("out-%s/environment.json", path_name(profile->path));
    if (!add(folder, find(folders, root->parent, name, sidecar_read_environment))) {
        add(folder, find(folders, root, name, sidecar_read_environment));
    }
    free(name);
}

static void add_server_logs(struct folders *folders, struct folder *folder) {
    for (int with_prefix = 0; with_prefix <= 1; with_prefix++) {
        for (size_t i = 0; i < folder->entries.count; i++) {
            const struct folder_entry *entry = &folder->entries.items[i];
            int prefix = entry->is_folder ? -1 : name_server_log_prefix(entry->name);
            if (prefix >= 0 && (prefix > 0) == with_prefix) {
                struct sidecar_file *log = sidecar_at(folders, path_join(folder->path, entry->name),
                                                      entry->stamp, sidecar_read_server_log);
                log->prefix = (size_t)prefix;
                add(folder, log);
            }
        }
    }
}

static bool read_labels(struct folders *folders, struct folder *folder, struct error *error) {
    if (!folder || folder->has_labels) {
        return true;
    }
    if (!read_labels(folders, folder->parent, error)) {
        return false;
    }
    folder->has_labels = true;
    if (folder->parent) {
        evidence_add_all(&folder->labels, &folder->parent->labels);
    }
    struct sidecar_file *file = find(folders, folder, "benchdb.yaml", sidecar_read_labels);
    if (!file) {
        return true;
    }
    sidecar_file_load(file);
    if (file->fault) {
        *error = *file->fault;
        error_locate(error, file->path);
        return false;
    }
    evidence_add_all(&folder->labels, &file->content.evidence);
    return true;
}

bool folders_prepare(struct folders *folders, struct folder *folder, struct error *error) {
    if (folder->prepared) {
        return true;
    }
    folder->prepared = true;
    add_job(folders, folder);
    const struct folder *above = folder;
    for (int level = 0; above && level <= LEVELS_ABOVE; level++, above = above->parent) {
        if (add(folder, find(folders, above, "deployment_config.json", sidecar_read_deployment))) {
            break;
        }
    }
    add_environment(folders, folder);
    add_server_logs(folders, folder);
    return read_labels(folders, folder, error);
}
