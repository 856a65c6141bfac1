/** The build has every chunk of the shell import this, so that all that the first screen needs is one file. */
import '../views/mount';
import '../views/workbench/WorkbenchView';
