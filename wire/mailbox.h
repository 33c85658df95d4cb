// How device code calls the host. A mailbox lies in host memory, and has a slot for each call that
// is under way. The two sides take turns at a slot, so neither needs an atomic update of it.
//
// A request and its reply are sequences of words, which pass through the slot a part at a time. A
// blob is its size in bytes, and then those bytes, padded to whole words.
//   request: the operation, MAIL_NUMBERS numbers, MAIL_BLOBS blobs, a format's values (format.h)
//   reply:   the result, errno or 0, a blob, a count for each %n
#pragma once

#include <stdint.h>

#define MAILBOX_MARK "__ferry_uses_mailbox"

enum {
  MAIL_SLOTS = 256,
  MAIL_SLOT_WORDS = 127,
  MAIL_NUMBERS = 3,
  MAIL_BLOBS = 2,
  LARGEST_MAIL = 16 << 20, // in bytes; the host refuses more
  MAIL_PIECE = 1 << 20,    // longer reads and writes are split
};

// The device stores any of these but the first, last of all. The host then restores the first.
typedef enum { MAIL_DEVICES_TURN, MAIL_REQUEST_PART, MAIL_REQUEST_END, MAIL_REPLY_PART } MailTurn;

typedef struct {
  uint32_t turn;
  uint32_t count; // of a request's words in this part; a reply's parts are full but for the last
  uint64_t words[MAIL_SLOT_WORDS];
} MailSlot;
_Static_assert(sizeof(MailSlot) == 1024, "the same on host and device");

// A stream is the host's own FILE pointer, or one of these.
enum { STREAM_IN = 1, STREAM_OUT, STREAM_ERROR };

// With each one's numbers, then its blobs, and then the blob of its reply.
typedef enum {
  // The first number of these is a stream.
  MAIL_PRINT = 1, // ; format
  MAIL_WRITE,     // ; bytes, more bytes
  MAIL_READ,      // size; ; bytes
  MAIL_READ_LINE, // size; ; bytes
  MAIL_UNREAD,    // character
  MAIL_SEEK,      // offset, whence
  MAIL_TELL,
  MAIL_FLUSH,
  MAIL_IS_AT_END,
  MAIL_HAS_ERROR,
  MAIL_CLEAR_ERROR,
  MAIL_CLOSE,

  MAIL_FLUSH_ALL,
  MAIL_FORMAT,         // size; format; text
  MAIL_OPEN,           // ; path, mode
  MAIL_REMOVE,         // ; path
  MAIL_RENAME,         // ; path, new path
  MAIL_PRINT_ERROR,    // errno; prefix
  MAIL_EXIT,           // status, whether to skip the exit handlers
  MAIL_CALL,           // function, size to return; data; data
  MAIL_DESCRIBE_ERROR, // errno, size; ; text
  MAIL_FORTRAN,        // size to return; steps (fortran.h); steps
  MAIL_FORTRAN_STOP,   // code, traits; text
  MAIL_OPERATION_END,
} MailOperation;
