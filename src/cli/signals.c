#include "cli/cli.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t caught;
static void (*current)(int) = SIG_DFL;

static void note(int number)
{
    caught = number;
}

void signals_init(void)
{
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
}

static void handle_by(void (*handler)(int))
{
    static const int numbers[] = {SIGINT, SIGTERM};
    /* Without SA_RESTART, so that a blocked read or write comes back. */
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; handler != current && i < 2; i++) {
        struct sigaction before;
        sigemptyset(&action.sa_mask);
        /* Whoever started us may want it ignored, as a shell does for a background job. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    current = handler;
}

void signals_catch(void)
{
    handle_by(note);
}

void signals_release(void)
{
    handle_by(SIG_DFL);
}

bool signals_caught(void)
{
    return caught != 0;
}

bool signals_are_held(void)
{
    return current == note || caught;
}

void signals_die_if_caught(void)
{
    if (caught)
        raise(caught);
}
