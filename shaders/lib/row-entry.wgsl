// The start of a kernel whose rows may pass through a tile. The importer supplies runTask(task).
#import view
#if STAGED
#import tile
#endif

fn enter(invocation: Invocation) {
  var task = takeTask(invocation);
#if STAGED
  fillTile(task);
#endif
#if ALONE
  if (task.idle) {
    return;
  }
  // Spelt out, as a driver does not infer it.
  task.idle = false;
#endif
  runTask(task);
}
