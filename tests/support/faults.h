/* Making the Nth allocation or file operation fail, in lockdb and in SQLite alike. */
#ifndef SUPPORT_FAULTS_H
#define SUPPORT_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

enum fault {
    FAULT_NONE,
    FAULT_MEMORY,
    FAULT_IO,   /* a read, write, sync or truncation */
    FAULT_FULL, /* a write */
    FAULT_KILL, /* the process dies by SIGKILL in place of a write, sync or truncation */
};

/* Once, before SQLite is used. */
void faults_install(void);

/* Lets `steps` pass and fails the next; if it `persists`, all after it too. */
void faults_arm(enum fault fault, int64_t steps, bool persists);

/* Returns whether the fault struck. */
bool faults_disarm(void);

#endif
