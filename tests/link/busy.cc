// Uses the heap in every way that another allocator could break, and prints which one it has.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <pthread.h>

struct alignas(256) node {
    node *next;
    char *name;
};

static int handler_calls;

static void *make_list(void *)
{
    node *list = nullptr;
    for (int i = 0; i < 5000; i++)
        list = new node{list, strdup("a name")};
    return list;
}

static bool free_list(void *first)
{
    bool is_sound = true;
    for (node *list = static_cast<node *>(first); list;) {
        node *const next = list->next;
        is_sound &= reinterpret_cast<uintptr_t>(list) % alignof(node) == 0;
        free(list->name);
        delete list;
        list = next;
    }
    return is_sound;
}

static bool reports_lack_of_memory()
{
    volatile size_t too_much = size_t{1} << 60;
    std::set_new_handler([] {
        handler_calls++;
        std::set_new_handler(nullptr);
    });
    try {
        operator delete(operator new(too_much));
        return false;
    } catch (const std::bad_alloc &) {
        return handler_calls == 1 && !operator new[](too_much, std::nothrow);
    }
}

// The file that defines the malloc which the C library itself calls.
static const char *allocator()
{
    Dl_info found;
    dladdr(dlsym(RTLD_DEFAULT, "malloc"), &found);
    if (strstr(found.dli_fname, "mimalloc"))
        return "mimalloc";
    return dlsym(RTLD_DEFAULT, "malloc_usable_size") == dlsym(RTLD_NEXT, "malloc_usable_size")
               ? "glibc"
               : "jemalloc";
}

int main()
{
    pthread_t thread;
    void *list = nullptr;
    pthread_create(&thread, nullptr, make_list, nullptr);
    if (fork() == 0)
        _exit(!free_list(make_list(nullptr)));
    int status = 1;
    wait(&status);
    pthread_join(thread, &list);
    void *const plugin = dlopen("./plugin.so", RTLD_NOW);
    delete[] reinterpret_cast<char *(*)()>(dlsym(plugin, "make_text"))();
    const bool works = status == 0 && free_list(list) && reports_lack_of_memory();
    printf("%s %s\n", allocator(), works ? "works" : "fails");
}
